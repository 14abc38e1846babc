"""Tasks that leave every body as it is: heads, temperatures, the ensemble's layer and the cascade's threshold."""

from dataclasses import replace
from itertools import product
from typing import Any

import numpy as np
from scipy.special import softmax

from foodzoo.data.labels import NON_FOOD
from foodzoo.models.ensemble import fused
from foodzoo.runtime import mx
from foodzoo.training import features
from foodzoo.training.classify import soft_targets
from foodzoo.training.examples import gather
from foodzoo.training.linear import PENALTIES, Dense, Labelled, balanced, best_dense, fit_dense
from foodzoo.training.recipe import Job, Stage
from foodzoo.zoo import menus


def validation(job: Job, stage: Stage, net: Any, body_of: Any = None) -> Labelled:
    """The features of the validation photos of the stage's first data set."""
    examples, source = gather(job, stage, net, "val", [replace(stage.data[0], per_class=None)]), body_of or net
    found = features.of_photos(job, features.front(source), source.input, examples.samples)
    return balanced(found, examples.labels, len(net.classes))


def head(job: Job, stage: Stage, net: Any) -> None:
    """Fit the dense layer to frozen features, of `cache` views of each photo."""
    examples, views = gather(job, stage, net, "train"), max(stage.cache, 1)
    targets = soft_targets(job, stage, net, examples)
    found = [features.of_photos(job, features.front(net), net.input, examples.samples, view) for view in range(views)]
    for view in found if examples.shifted.any() else ():
        own, other = (
            np.average(view[rows], 0, examples.chance[rows]) for rows in (examples.shifted, ~examples.shifted)
        )
        view[examples.shifted] += other - own
    train = Labelled(np.concatenate(found), np.tile(targets, (views, 1)), np.tile(examples.chance, views) / views)
    val = validation(job, stage, net)
    layer = best_dense(train, val, penalties=PENALTIES[2:])
    layer.store_in(net.output)
    job.record(val_top1=val.accuracy(layer(val.features)))


def names(job: Job, stage: Stage, net: Any) -> None:
    """Make SigLIP 2's head the text embeddings of the class names."""
    Dense(menus.embeddings(net.classes, job.root) * 100, np.zeros(len(net.classes))).store_in(net.output)


def temperature(job: Job, stage: Stage, net: Any) -> None:
    """Fold the temperature that fits the validation photos best into the last layer."""
    val, layer = validation(job, stage, net), Dense.of(net.output)
    fitted = val.temperature(layer(val.features))
    layer.cooled(fitted).store_in(net.output)
    job.record(val_top1=val.accuracy(layer(val.features)), temperature=fitted)


def threshold(job: Job, stage: Stage, net: Any) -> None:
    """Set the cascade to hand on the least sure `handed_on` of the validation photos."""
    val = validation(job, stage, net, net.small)
    small = Dense.of(net.small.output)(val.features)
    large = Dense.of(net.large.output)(validation(job, stage, net, net.large).features)
    sureness = softmax(small, axis=1).max(1)
    sure = np.quantile(sureness, stage.settings.get("handed_on", 0.2))
    net.sure.set_data(mx.nd.array([sure]))
    job.record(threshold=sure, val_top1=val.accuracy(np.where(sureness[:, None] < sure, large, small)))


def ensemble(job: Job, stage: Stage, net: Any) -> None:
    """Search the members' weights and fit the dense layer, on photos that no member trained on.

    The layer starts as plain averaging, and moves only as far as cross-validation supports.
    """
    examples, count = gather(job, stage, net, "val"), len(net.classes)
    logits = [mx.nd.array(features.logits(job, getattr(net, role), examples.samples)) for role in net.members]
    averaging = Dense(np.tile(np.eye(count, dtype=np.float32), len(logits)), np.zeros(count, np.float32))

    def weighed(shares: Any, rows: Any = slice(None)) -> Labelled:
        return balanced(fused(mx.nd, logits, mx.nd.array(shares)).asnumpy()[rows], examples.labels[rows], count)

    def averaged_loss(shares: Any) -> float:
        data = weighed(shares)
        return data.loss(averaging(data.features) / data.temperature(averaging(data.features)))

    grid = [np.array(parts) / 20 for parts in product(range(1, 20), repeat=len(logits)) if sum(parts) == 20]
    shares = min(grid, key=averaged_loss)
    data, fold = weighed(shares), np.arange(len(examples.labels)) % 5
    prior = averaging.cooled(data.temperature(averaging(data.features)))

    def held_out(penalty: float) -> np.ndarray:
        result = np.zeros_like(data.targets)
        for part in np.unique(fold):
            result[fold == part] = fit_dense(weighed(shares, fold != part), penalty, prior)(data.features[fold == part])
        return result

    trials = {penalty: held_out(penalty) for penalty in (3.0, 1.0, 0.3, 0.1, 0.03)}
    penalty = min(trials, key=lambda penalty: data.loss(trials[penalty]))
    net.shares.set_data(mx.nd.array(shares))
    fit_dense(data, penalty, prior).cooled(data.temperature(trials[penalty])).store_in(net.output)
    job.record(val_top1=data.accuracy(trials[penalty]), **dict(zip(net.members, shares, strict=True)))


def non_food(job: Job, stage: Stage, net: Any) -> None:
    """Fit a pipeline's extra class, and leave the recogniser's own logits as they are.

    It wins when it beats the best dish, so it is a two-class fit against that logit.
    """
    if not hasattr(net, "non_food"):  # the recogniser has the class already
        return
    recogniser, dishes = net.recogniser, Dense.of(net.recogniser.output)
    examples = gather(job, stage, net, "train", classes=[*net.classes, NON_FOOD])
    found = features.of_photos(job, features.front(recogniser), recogniser.input, examples.samples).astype(np.float32)
    is_other = (examples.labels == len(net.classes)).astype(int)
    data = Labelled(found, np.eye(2, dtype=np.float32)[is_other], examples.chance)
    best_dish = dishes(found).max(1, keepdims=True)
    pair = fit_dense(data, 1e-3, offset=np.hstack([best_dish, np.zeros_like(best_dish)]))
    extra = Dense(pair.weight[1:] - pair.weight[:1], pair.bias[1:] - pair.bias[:1])
    extra.store_in(net.non_food)
    job.record(train_accuracy=data.accuracy(np.hstack([best_dish, extra(found)])))
