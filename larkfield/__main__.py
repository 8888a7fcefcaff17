from larkfield.cli import main

raise SystemExit(main())
