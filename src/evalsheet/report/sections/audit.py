"""For the auditor: how the numbers were made, what was left out, and where it all came from."""

from collections.abc import Iterator

from evalsheet.card.gates import BENCHMARK
from evalsheet.report.blocks import Facts, Section, Text
from evalsheet.report.cells import KEPT
from evalsheet.report.sections.additions import Additions
from evalsheet.results import Measured, Results
from evalsheet.wording.dependence import doubt_about_every_range
from evalsheet.wording.numbers import count, number, percent
from evalsheet.wording.phrases import capital, listing, lower

_METHODS = {
    "wilson": ("Wilson", "The score interval for a proportion."),
    "clopper_pearson": ("Clopper-Pearson", "The exact interval for a proportion."),
    "bayesian_bootstrap": (
        "Bayesian bootstrap",
        "The central range of 1,000 random reweightings of the rows. Each kind of hit and miss is given 0.4 of a row "
        "more, so that a small, flawless sample does not pass for certainty.",
    ),
    "jackknife": (
        "Jackknife",
        "Each row, or each of 1,000 random buckets of rows, is left out in turn. The interval uses t quantiles, on a "
        "log or logit scale where the measure is bounded.",
    ),
    "cluster_jackknife": (
        "Jackknife over clusters",
        "Each cluster, or each of 1,000 random buckets of clusters, is left out in turn. The interval spans that and "
        "the one for independent rows, and a test takes the larger p-value.",
    ),
    "time_jackknife": (
        "Jackknife over time",
        "Five unbroken blocks of time are left out in turn. The interval spans that and the one for independent rows, "
        "and a test takes the larger p-value.",
    ),
    "cosine_jackknife": (
        "Jackknife over time",
        "Up to 80 blocks of time are left out in turn, and the equal-weighted cosine estimator gives their long-run "
        "variance. For a difference, that is the Diebold-Mariano test. The interval spans that and the one for "
        "independent rows, and a test takes the larger p-value.",
    ),
    "nadeau_bengio": ("Nadeau-Bengio", "The t interval over folds, widened because their training rows overlap."),
    "runs": ("Runs", "The t interval over runs, with the sampling error of the pooled rows added."),
    "order_statistics": ("Order statistics", "The distribution-free interval for a median."),
    "chance_level": (
        "Chance level",
        "Noise only adds to a binned gap, so the low end shrinks each bin’s gap until, in 1,000 simulations, chance "
        "could just make up the rest. The high end adds the bins’ sampling error. A difference spans the far ends.",
    ),
    "stratified": (
        "Stratified",
        "Each benchmark’s variance comes from its own items, and the t interval adds them up. Pass rates are given a "
        "few made-up items in all, as Agresti and Coull’s are, so that a flawless benchmark does not look certain.",
    ),
    "mcnemar": ("McNemar", "The exact test and interval from the rows on which the two disagree."),
    "delong": ("DeLong", "The paired test and interval for two ROC curves on the same rows."),
    "noncentral_chi_squared": (
        "Noncentral chi-squared",
        "Noise only adds to the index, so its interval inverts the distribution that it has on this many rows.",
    ),
    "random_effects": (
        "Random effects",
        "The mean over sites, with Paule and Mandel’s spread between them and Hartung and Knapp’s t interval. The "
        "range for a new site adds that spread.",
    ),
    "mover_ratio": ("MOVER for ratios", "Donner and Zou’s way to join two intervals into one for their ratio."),
    "square_and_add": ("Square and add", "Newcombe’s way to join two intervals into one for their difference."),
}
_GAP_TESTS = {
    "fisher": "Fisher’s exact test for rates",
    "fisher_and_t": "the larger p-value of Fisher’s test on effective counts and a t test, for weighted rates",
    "t": "a t test, with no group’s standard error below what all the rows imply for its size",
}


def methods(results: Results, additions: Additions) -> Section:
    options = results.settings.intervals
    opening = (
        f"Every estimate is computed {'' if results.setup.streamed else 'exactly, '}on all the rows it covers. "
        f"Intervals are at the {percent(options.level, 4)} level, with random seed {options.seed}. Every model "
        "is scored on the same rows."
    )
    if not results.settings.report.full:
        opening += f" Each interval’s method is {KEPT}."
    facts = [*_handling(results, additions), *_intervals(results, additions)]
    return Section("methods", "Methods", [Text(opening), Facts(facts, "terms")])


def _handling(results: Results, additions: Additions) -> Iterator[tuple[str, str]]:
    setup = results.setup
    causes = {"for a blank": setup.dropped, "for a truth that the card says to ignore": setup.ignored}
    left_out = [f"Left out {cause}: {count(rows, 'row')}." for cause, rows in causes.items() if rows]
    yield "Rows", " ".join([f"Scored: {count(setup.n, 'row')}.", *(left_out or ["None was left out."])])
    if setup.columns:
        yield "Columns", "; ".join(f"{key}: “{name}”" for key, name in setup.columns.items()) + "."
    yield from additions.outcome(results)
    if setup.effective_n:
        yield (
            "Weights",
            f"They move the estimates, and never add rows: the effective size is {number(setup.effective_n, 1)}.",
        )
    if setup.notes:
        yield "Reading the file", " ".join(setup.notes)
    if setup.rivals:
        yield (
            "Rivals",
            "Every difference is paired. Holm’s correction covers the rivals on each measure, and, separately, all "
            "the comparisons within groups.",
        )
    yield from additions.methods(results)
    if tests := [text for key, text in _GAP_TESTS.items() if any(gap.test == key for gap in results.gaps)]:
        yield "Group gaps", f"{capital('; otherwise '.join(tests))}. Holm’s correction covers all the tests together."
    if results.gaps and setup.dependence:
        yield (
            "Group gaps on dependent rows",
            "The larger p-value of a jackknife of the gap over clusters or blocks of time, and the test for "
            "independent rows. Unless a group has many clusters, that test uses the effective sample size.",
        )


def _intervals(results: Results, additions: Additions) -> Iterator[tuple[str, str]]:
    own = [e for e in results.estimates if e.model == "model" and e.metric not in results.setup.unprinted]
    apart = additions.settings_apart
    uses: dict[str, list[Measured]] = {
        "Used for": [e for e in own if not e.at.keys() & apart],
        **{f"{opening}, used for": [e for e in own if key in e.at] for key, opening in apart.items()},
        "Used for differences between models in": [d for d in results.differences if not d.at.keys() & apart],
        "Used for groups’ gaps in": list(results.gaps),
    }
    for method, (name, description) in _METHODS.items():
        sentences = []
        for opening, records in uses.items():
            if labels := dict.fromkeys(_label(results, record) for record in records if record.method == method):
                sentences.append(f"{opening} {listing(labels) if len(labels) < 15 else 'nearly every measure'}.")
        if sentences:
            yield name, " ".join([description, *(sentences if results.settings.report.full else ())])
    if doubt := doubt_about_every_range(results.setup):
        yield "Approximate", f"{doubt} They can miss the true value more often than their level says."
    elif any(record.approximate for records in uses.values() for record in records):
        yield (
            "† Approximate",
            "Such an interval can miss the true value more often than its level says: it rests on few rows or "
            "clusters, or on a measure that rare, large misses dominate. For calibration and log loss it can instead "
            "be wider than it need be.",
        )


def _label(results: Results, record: Measured) -> str:
    if record.slice_kind == BENCHMARK and len(results.suite) > 1:
        return "single benchmarks"
    measure = results.measures[record.metric]
    return "the counts" if measure.unit == "count" else lower(measure.label)


def not_assessed(results: Results) -> Section:
    items = [(skipped.topic, skipped.reason) for skipped in results.skipped]
    return Section(
        "not-assessed", "What was not assessed", [Text("Silence on these points is not a pass."), Facts(items, "keys")]
    )


def provenance(results: Results) -> Section:
    return Section("provenance", "Provenance", [Facts(origin_facts(results), "terms")])


def origin_facts(results: Results) -> list[tuple[str, str]]:
    origin = results.provenance
    items = []
    for item in origin.inputs:
        size = "" if item.rows is None else f", {count(item.rows, 'row')}, read as {item.form}"
        items.append((capital(item.role), f"{item.name}{size}.\nSHA-256 {item.sha256}"))
    approvals = [", ".join(filter(None, (each["name"], each["role"], each["date"]))) for each in origin.approvals]
    items += [
        ("Fingerprint", f"{origin.fingerprint}, from the files above and the version of evalsheet."),
        ("Made", origin.created.replace("T", " ").replace("+00:00", " UTC")),
        ("Seed", f"{origin.seed}, for every random draw."),
        ("Approvals", "\n".join(approvals) or "Not recorded."),
        ("Software", ", ".join(f"{name} {version}" for name, version in origin.versions.items())),
    ]
    return items


def glossary(results: Results, additions: Additions) -> Section:
    level = percent(results.settings.intervals.level, 4)
    measures = [each for key, each in results.measures.items() if key not in results.setup.unprinted]
    # The confusion matrix shows what its counts mean.
    terms = [(each.label, each.meaning) for each in measures if not (each.needs_threshold and each.unit == "count")]
    terms += [
        ("Baseline", "A simple rule that the model has to beat to be worth having."),
        (
            "Likely range",
            f"A {level} interval. Ranges made this way contain the true value {level} of the time, or about that if "
            "marked †.",
        ),
    ]
    terms.append(("Workbook", "Every result, as a spreadsheet: the format xlsx. The PDF has results.json attached."))
    if results.setup.rivals:
        terms.append(("Rival", "Another model, scored on the same rows."))
    if any(dependent.kind == "cluster" for dependent in results.setup.dependence):
        terms.append(("Cluster", "Rows that belong together, such as one patient’s, and so tend to err together."))
    if "folds" in results.slicings:
        terms.append(("Fold", "One part of the rows, scored by a model that was trained without it."))
    terms += additions.glossary(results)
    if any(measure.unit == "share" for measure in results.measures.values()):
        terms.append(("pts", "Percentage points: 30% is 10 pts more than 20%."))
    return Section("glossary", "Glossary", [Facts(sorted(terms, key=lambda term: term[0].casefold()), "terms")])
