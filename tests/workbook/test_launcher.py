import json

from larkfield.workbook.launcher import lay_out


def test_the_learners_copy_has_no_outputs_and_is_never_overwritten(home):
    first, second, *_ = lay_out(home)
    cells = json.loads(first.read_text("utf-8"))["cells"]
    assert cells and not any(cell.get("outputs") for cell in cells)
    first.write_text("my work", "utf-8")
    second.unlink()
    lay_out(home)
    assert first.read_text("utf-8") == "my work" and second.exists()
