"""A food diary from results: meals by the photos' own times, each dish once a meal."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from datetime import date, datetime, timedelta
from functools import cached_property
from itertools import groupby
from pathlib import Path

from foodzoo.data.labels import FOOD
from foodzoo.errors import PhotoError
from foodzoo.files import replacing
from foodzoo.inference.results import SURE, Guess, Result
from foodzoo.parallel import ahead
from foodzoo.report.drawing import data_url, draw
from foodzoo.report.pages import write_page
from foodzoo.report.tables import write_csv

COLUMNS = ("date", "start", "end", "meal", "dish", "sure", "score", "photos", "best_photo")


@dataclass
class Dish:
    label: str
    #: The best of its sightings.
    guesses: list[Guess]
    result: Result
    photos: set[str] = field(default_factory=set)

    @property
    def score(self) -> float:
        return self.guesses[0]["score"]

    @property
    def sure(self) -> bool:
        return self.score >= SURE and self.label != FOOD


def _sightings(result: Result) -> list[list[Guess]]:
    boxed = [guesses for guesses, kind in zip(result.guesses, result.kinds, strict=True) if kind == "food"]
    return boxed or ([result.top] if result.top else [])


@dataclass
class Meal:
    results: list[Result]

    @property
    def day(self) -> date | None:
        return self.results[0].taken.date() if self.results[0].taken else None

    @property
    def times(self) -> list[str]:
        return [f"{result.taken:%H:%M}" if result.taken else "" for result in (self.results[0], self.results[-1])]

    @property
    def hours(self) -> str:
        return " to ".join(dict.fromkeys(self.times))

    @property
    def name(self) -> str:
        return Path(self.results[0].source).name

    @cached_property
    def dishes(self) -> list[Dish]:
        """Surest first. An unsure name that may be a dish seen better in another frame is that dish."""
        seen = [(guesses, result) for result in self.results for guesses in _sightings(result)]
        dishes: dict[str, Dish] = {}
        for guesses, result in sorted(seen, key=lambda sighting: -sighting[0][0]["score"]):
            dish = Dish(guesses[0]["label"], guesses, result)
            others = [dishes[guess["label"]] for guess in guesses if guess["label"] in dishes and not dish.sure]
            same = next((other for other in others if result.source not in other.photos), None)
            (same or dishes.setdefault(dish.label, dish)).photos.add(result.source)
        return list(dishes.values())

    @property
    def shown(self) -> list[Result]:
        """The best frame of each dish, so that a wearable camera's hundreds of frames make a short page."""
        return [result for result in self.results if any(dish.result is result for dish in self.dishes)]


@dataclass
class Diary:
    meals: list[Meal] = field(default_factory=list)
    photos: int = 0
    food_photos: int = 0
    failures: list[str] = field(default_factory=list)

    def rows(self) -> Iterator[tuple[object, ...]]:
        for number, meal in enumerate(self.meals, 1):
            for dish in meal.dishes:
                when = (str(meal.day or "undated"), *meal.times, number)
                yield *when, dish.label, "yes" if dish.sure else "no", dish.score, len(dish.photos), dish.result.source


def make_diary(results: Iterable[Result], gap: timedelta = timedelta(minutes=45)) -> Diary:
    """A meal ends after `gap` without a photo of food. An undated photo is a meal of its own."""
    diary, food = Diary(), []
    for result in results:
        diary.photos += 1
        if result.error:
            diary.failures.append(Path(result.source).name)
        elif result.is_food and _sightings(result):
            food.append(result)
    diary.food_photos, last = len(food), None
    for result in sorted(food, key=lambda result: result.taken or datetime.max):
        if result.taken and last and result.taken - last <= gap:
            diary.meals[-1].results.append(result)
        else:
            diary.meals.append(Meal([result]))
        last = result.taken
    return diary


def _thumbnail(result: Result) -> dict[str, str]:
    rows = [row for row, kind in enumerate(result.kinds) if kind == "food"]
    dishes = replace(
        result, xyxy=result.xyxy[rows], kinds=["food"] * len(rows), guesses=[result.guesses[row] for row in rows]
    )
    dishes.confidence = [guesses[0]["score"] for guesses in dishes.guesses]  # type: ignore[assignment]
    try:
        return {result.source: data_url(draw(result.source, dishes, longest=480))}
    except PhotoError:  # moved or deleted since it was read
        return {}


def write_diary(diary: Diary, page: Path) -> None:
    """Write the page, and the same rows beside it as CSV."""
    shown = [result for meal in diary.meals for result in meal.shown]
    thumbnails = {source: url for made in ahead(_thumbnail, shown) for source, url in made.items()}
    days = [(day, list(meals)) for day, meals in groupby(diary.meals, lambda meal: meal.day)]
    write_page("diary.html", page, diary=diary, days=days, thumbnails=thumbnails)
    # Excel reads a file as UTF-8 only if it starts with a byte-order mark.
    with replacing(page.with_suffix(".csv")) as scratch, scratch.open("w", encoding="utf-8-sig", newline="") as file:
        write_csv(file, [COLUMNS, *diary.rows()])
