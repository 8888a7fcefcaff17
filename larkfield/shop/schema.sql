-- Amounts are text, so that no cent is lost to floating point. Dates are ISO text.

CREATE TABLE products (sku TEXT PRIMARY KEY, name TEXT, price TEXT, stock INT, returnable INT);
CREATE TABLE orders (
    order_id TEXT PRIMARY KEY, customer_id TEXT, ordered_on TEXT, status TEXT,
    shipping_fee TEXT, note TEXT
);
CREATE TABLE boxes (
    order_id TEXT REFERENCES orders, box TEXT, shipped_on TEXT, delivered_on TEXT, note TEXT,
    PRIMARY KEY (order_id, box)
);
CREATE TABLE order_items (
    order_id TEXT REFERENCES orders, sku TEXT REFERENCES products, quantity INT,
    unit_price TEXT, box TEXT
);
CREATE TABLE payments (
    payment_id TEXT PRIMARY KEY, order_id TEXT REFERENCES orders, amount TEXT, status TEXT,
    paid_on TEXT
);
CREATE TABLE refunds (
    order_id TEXT REFERENCES orders, amount TEXT, reason_code TEXT, payment_id TEXT,
    approved_on TEXT
);
CREATE TABLE return_labels (
    order_id TEXT REFERENCES orders, sku TEXT REFERENCES products, reason TEXT, created_on TEXT
);
CREATE TABLE reshipments (
    order_id TEXT REFERENCES orders, sku TEXT REFERENCES products, quantity INT, created_on TEXT
);
CREATE VIRTUAL TABLE passages USING fts5(title, status UNINDEXED, text, tokenize = porter);

CREATE INDEX orders_of_customer ON orders (customer_id);
CREATE INDEX customers_in_any_case ON orders (customer_id COLLATE NOCASE);
CREATE INDEX items_of_order ON order_items (order_id);
CREATE INDEX payments_of_order ON payments (order_id);
CREATE INDEX refunds_of_order ON refunds (order_id);
CREATE INDEX labels_of_order ON return_labels (order_id);
CREATE INDEX reshipments_of_order ON reshipments (order_id);
