"""The tasks that a recipe's stage can name. Each is `task(job, stage, net)` and changes `net` in place."""

from foodzoo.training.activation import activation, food_decision
from foodzoo.training.baselines import svm
from foodzoo.training.classify import classify
from foodzoo.training.dish_names import dish_names
from foodzoo.training.dishes import boxes
from foodzoo.training.heads import ensemble, head, names, non_food, temperature, threshold

_TASKS = (
    classify,
    activation,
    food_decision,
    boxes,
    dish_names,
    head,
    names,
    temperature,
    threshold,
    ensemble,
    non_food,
    svm,
)
TASKS = {task.__name__: task for task in _TASKS}
