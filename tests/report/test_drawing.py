from pathlib import Path

import matplotlib
import numpy as np
from helpers import picture

from foodzoo.inference.results import Result
from foodzoo.report import drawing


def test_a_name_is_drawn_in_an_installed_font_that_has_its_letters(monkeypatch, tmp_path):
    (tmp_path / "damaged.ttf").write_bytes(b"no font")
    wider = Path(matplotlib.get_data_path(), "fonts/ttf/STIXGeneral.ttf")

    def differ(*fonts):
        monkeypatch.setattr("matplotlib.font_manager.findSystemFonts", lambda: list(map(str, fonts)))
        drawing._font_file.cache_clear()
        # Two letters that DejaVu Sans lacks, and so draws as the same empty box.
        results = [Result("a", 64, 64, top=[{"label": letter, "score": 0.5}]) for letter in "\U0001d400\U0001d401"]
        return not np.array_equal(*(drawing.draw(picture(0), result) for result in results))

    assert not differ(tmp_path / "damaged.ttf")
    assert differ(tmp_path / "damaged.ttf", wider)


def test_a_name_with_a_line_break_is_drawn_on_one_line():
    results = [Result("a", 64, 64, top=[{"label": label, "score": 0.5}]) for label in ("miso\nsoup", "miso soup")]
    assert np.array_equal(*(drawing.draw(picture(0), result) for result in results))
