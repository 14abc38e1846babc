import json

import pytest
from helpers import picture

from foodzoo import UsageError
from foodzoo.data.labels import read_menu
from foodzoo.data.layouts import read_dataset

STYLES = {
    "clean": lambda text: text,
    "windows": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "untidy": lambda text: "\n" + text.replace("\n", "  \n\n "),
}


@pytest.fixture(params=STYLES)
def write(request, tmp_path):
    def write(name, text):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(STYLES[request.param](text).encode())
        return tmp_path / name

    return write


def test_menus(write):
    assert read_menu(write("menu.txt", "dal makhani\nKäsespätzle\n親子丼\n")) == [
        "dal makhani",
        "Käsespätzle",
        "親子丼",
    ]
    for text, cause in (("\n", "empty"), ("Apple Pie\napple_pie\n", "repeats")):
        with pytest.raises(UsageError, match=f"menu.txt.*{cause}"):
            read_menu(write("menu.txt", text))


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16-le"])
def test_an_unmarked_encoding_is_named_as_the_cause(encoding, tmp_path):
    (tmp_path / "menu.txt").write_text("Käsespätzle\n", encoding)
    with pytest.raises(UsageError, match="UTF-8"):
        read_menu(tmp_path / "menu.txt")


def test_food101(write, tmp_path):
    write("meta/classes.txt", "cheesecake\ncheese_plate\n")
    write("meta/test.txt", "cheese_plate/1\ncheesecake/2\n")
    dataset = read_dataset(tmp_path)
    assert dataset.classes == ["cheesecake", "cheese_plate"]
    assert [(s.path, s.label) for s in dataset.samples][0] == (tmp_path / "images/cheese_plate/1.jpg", "cheese_plate")


def test_uec_keeps_a_photo_of_two_classes_on_one_side(write, tmp_path):
    write("category.txt", "id\tname\n1\trice\n2\tmiso soup\n")
    write("1/bb_info.txt", "img x1 y1 x2 y2\n" + "".join(f"{n} 0 0 10.5 10 20 20 30 30\n" for n in range(20)))
    write("2/bb_info.txt", "img x1 y1 x2 y2\n" + "".join(f"{n} 5 5 9 9\n" for n in range(10)) + "3 9 9 5 5\n4 x\n")
    parts = [read_dataset(tmp_path, split) for split in ("train", "val", "test")]
    assert [len(part.samples) for part in parts] == [14, 2, 4]
    assert sorted(int(s.id) for part in parts for s in part.samples) == list(range(20))
    assert sum(len(s.boxes) for part in parts for s in part.samples) == 50
    assert parts[0].problems == {"impossible boxes": 1, "unreadable lines": 1}


def test_coco(write):
    boxes = [(1, [1, 2, 3, 4]), (1, [1, 2, -3, 4]), (9, [1, 2, 3, 4])]
    annotations = [{"image_id": image, "category_id": 5, "bbox": box} for image, box in boxes]
    coco = {
        "images": [{"id": 1, "file_name": "a.jpg"}],
        "categories": [{"id": 5, "name": "Pho "}],
        "annotations": annotations,
    }
    dataset = read_dataset(write("boxes.json", json.dumps(coco, indent=1)))
    assert (dataset.samples[0].boxes, dataset.samples[0].box_labels) == ([(1, 2, 4, 6)], ["Pho"])
    assert dataset.problems.total() == 2


def test_voc(tmp_path):
    (tmp_path / "Annotations").mkdir()
    box = "<bndbox><xmin>1</xmin><ymin>2</ymin><xmax>30</xmax><ymax>40</ymax></bndbox>"
    for n in range(10):
        (tmp_path / f"Annotations/{n}.xml").write_text(
            f"<annotation><object><name>cat</name>{box}</object></annotation>"
        )
    train, val = (read_dataset(tmp_path, split).samples for split in ("train", "val"))
    assert (len(train), len(val), val[0].boxes) == (8, 2, [(1, 2, 30, 40)])


def test_litter_shifts_no_class_folder(tmp_path):
    for name in ("b/1.png", "Ä/2.png", "__MACOSX/b/1.png", ".hidden/3.png", "stray.png"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        picture().save(tmp_path / name)
    dataset = read_dataset(tmp_path)
    assert dataset.classes == ["b", "Ä"] and dataset.problems == {"photos outside any class folder": 1}
