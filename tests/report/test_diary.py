import csv
from datetime import datetime, timedelta

import numpy as np
from helpers import picture
from PIL import Image

from foodzoo.inference.results import Result
from foodzoo.report.diary import make_diary, write_diary


def frame(minute, *guesses, kind="food", source=None):
    taken = None if minute is None else datetime(2026, 5, 1, 12) + timedelta(minutes=minute)
    names = [{"label": label, "score": score} for label, score in guesses]
    result = Result(source or f"{minute}.jpg", 96, 64, bool(guesses), taken=taken)
    if guesses:
        result.xyxy, result.confidence, result.kinds, result.guesses = (
            np.float32([[1, 1, 50, 50]]),
            np.ones(1),
            [kind],
            [names],
        )
    return result


def test_meals_dishes_and_what_is_left_out():
    diary = make_diary(
        [
            frame(300, ("pizza", 0.3)),
            frame(0, ("ramen", 0.9)),
            frame(40, ("ramen", 0.7)),
            frame(80, ("pho", 0.3), ("ramen", 0.2)),
            frame(120),
            frame(200, ("cup", 0.9), kind="tableware"),
            frame(None, ("sushi", 0.8)),
        ]
    )
    assert [row[:6] + row[7:8] for row in diary.rows()] == [
        ("2026-05-01", "12:00", "13:20", 1, "ramen", "yes", 3),
        ("2026-05-01", "17:00", "17:00", 2, "pizza", "no", 1),
        ("undated", "", "", 3, "sushi", "yes", 1),
    ]


def test_names_stay_text(tmp_path):
    picture().save(photo := tmp_path / "<i>.png")
    write_diary(make_diary([frame(None, ("=<script>", 0.9), source=str(photo))]), tmp_path / "d.html")
    page = (tmp_path / "d.html").read_text()
    assert "<script>" not in page and "<i>" not in page and "data:image/jpeg" in page and str(tmp_path) not in page
    assert next(csv.DictReader((tmp_path / "d.csv").open(encoding="utf-8-sig")))["dish"] == "'=<script>"


def test_the_verb_reads_exif_times_and_keeps_an_old_diary(cli, tiny, tmp_path):
    exif = Image.Exif()
    exif.get_ifd(0x8769)[0x9003] = "2026:05:01 08:15:00"
    picture().save(tmp_path / "a.jpg", exif=exif)
    command = ("diary", tmp_path, "--model", tiny["dishnet"], "--out", tmp_path / "d.html")
    assert cli(*command)[0] == 0 and "Friday, 01 May 2026" in (tmp_path / "d.html").read_text()
    assert cli(*command)[0] == 2 and cli(*command, "--force")[0] == 0
