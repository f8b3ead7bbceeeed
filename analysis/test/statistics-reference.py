"""The figures of statistics.integration.ts, by the reference libraries. Reads lists of runs on stdin."""

import itertools
import json
import sys

import pandas as pd
from lifelines import KaplanMeierFitter
from scipy import stats
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.power import TTestPower

EFFECT = float(sys.argv[1])


def seeds_needed(differences):
    size = EFFECT / differences.std()
    return next(n for n in itertools.count(2) if not TTestPower().power(size, n, 0.05) < 0.8)


def family(pairs):
    tests = [stats.ttest_rel(after, before) for after, before in pairs]
    holm = multipletests([test.pvalue for test in tests], method="holm")[1]
    return [
        figure
        for test, corrected, (after, before) in zip(tests, holm, pairs)
        for figure in (*test.confidence_interval(), test.pvalue, corrected, seeds_needed(after - before))
    ]


def survival(runs):
    fit = KaplanMeierFitter().fit(runs.salesDays, runs.salesStopped)
    curve = fit.survival_function_.join(fit.confidence_interval_).drop(0).reset_index()
    return curve.to_numpy().flatten().tolist()


def figures(runs):
    scores = runs.pivot(index="seed", columns="arm", values="score")

    def mean(pattern):
        return scores.filter(regex=pattern).mean(axis=1)

    return {
        "arms": [
            figure
            for _, arm in scores.items()
            for figure in (arm.median(), *stats.ttest_1samp(arm, 0).confidence_interval())
        ],
        "differences": family([(scores[arm], scores["00"]) for arm in scores.columns[1:]]),
        "mainEffects": family([(mean("^1"), mean("^0")), (mean("^2"), mean("^0")), (mean("1$"), mean("0$"))]),
        "interactions": family([(scores[a + "1"] - scores[a + "0"], scores["01"] - scores["00"]) for a in "12"]),
        "survival": [figure for _, arm in runs.groupby("arm") for figure in survival(arm)],
    }


print(json.dumps([figures(pd.DataFrame(runs)) for runs in json.load(sys.stdin)]))
