import shutil

from helpers import COLOURS, dish

import foodzoo

BACKBONE = ("--backbone", "resnet50_food101")


def test_a_taught_folder_serves_every_verb(cli, dishes, tiny, tmp_path):
    photos = shutil.copytree(dishes, tmp_path / "photos")
    dish("tomato", 77)[0].save(photos / "peas/wrong.png")
    status, printed, _ = cli("teach", photos, "--out", out := tmp_path / "menu", *BACKBONE)
    assert status == 0 and "cross-validated accuracy" in printed and "peas taken for tomato" in printed
    assert "wrong.png looks like tomato" in printed
    results = foodzoo.predict([dish(name, 99)[0] for name in COLOURS], out)
    assert [result.top[0]["label"] for result in results] == [*COLOURS]
    assert cli("eval", "--model", out, "--data", dishes)[0] == cli("export", out, "--out", tmp_path / "m")[0] == 0
    assert set(foodzoo.get_model(tiny["dishnet"], namer=out).classes) == set(COLOURS)
    assert cli("teach", photos, "--out", out, *BACKBONE)[0] == 2


def test_too_few_photos_names_the_dish(cli, dishes, tmp_path):
    photos = shutil.copytree(dishes, tmp_path / "photos")
    (photos / "rare").mkdir()
    dish("peas", 0)[0].save(photos / "rare/1.png")
    status, _, errors = cli("teach", photos, "--out", tmp_path / "menu", *BACKBONE)
    assert status == 2 and "rare (1)" in errors and not (tmp_path / "menu").exists()
