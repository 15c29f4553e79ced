"""The settings and files that a job's wildcards stand for."""

import glob

from streamfuse.corpus.manifest import SPLITS
from streamfuse.corpus.origins import RECEIPT_FILE, is_whole
from streamfuse.front_ends import FRONT_ENDS, front_end_named, training_front_end
from streamfuse.methods.method import Coupling
from streamfuse.network.recipe import NETWORK
from streamfuse.pipeline.listings import WHOLE
from streamfuse.pipeline.project import path_label
from streamfuse.report.contents import example_conditions, figure_captions
from streamfuse.results.claim_tables import testable_claims
from streamfuse.results.scores import places_of, runs_of, sensitivity_places, tuned_methods
from streamfuse.results.tables import Tables
from streamfuse.storage.digests import content_digest

asked = []  # the experiments of the target rules that this run builds


def among(kind, name, known):
    if name not in known:
        sys.exit(f"The experiment has no {kind} {name!r}. It has {', '.join(known) or 'none'}.")
    return name


def one_of(kind, name, known):
    return known[among(kind, name, known)]


# Settings


def experiment(w):
    with ending_plainly():
        return project.experiment(w.experiment)


def setting(name):
    return lambda w: getattr(experiment(w), name)


def seed(w):
    return int(w.seed)


def listing(w):
    with ending_plainly():
        return project.listing(w.experiment, seed(w))


def condition(w):
    return one_of("condition", w.condition, experiment(w).labelled_conditions)


def noise(w):
    return one_of("noise", w.noise, experiment(w).noises)


def digest_of_noise(w):
    """Only a user's own file can change."""
    is_own = noise(w).path and not experiment(w).download(w.noise, is_noise=True)
    return content_digest(noise(w).path) if is_own else None


def contender(w):
    return one_of("method", w.method, {each.name: each for each in experiment(w).contenders})


def method(w):
    return one_of("reading", w.reading, dict(contender(w).readings))


def front_end(w):
    own = {path_label(name): name for name in experiment(w).plug_ins}
    return one_of("front end", w.front_end, own | {name: name for name in FRONT_ENDS.names})


def files_of_front_end(w):
    return experiment(w).plug_ins.get(front_end(w), [])


def recipe(w):
    recipes = (each.network.recipe for each in experiment(w).methods)
    return one_of("network", w.recipe, {each.label: each for each in recipes})


def download(w):
    every = (each for one in project.resolved.values() for each in one.downloads)
    return one_of("download", w.download, {each.folder_name: each for each in every})


# Files. Work that a seed or a reading does not change is found under the first that needs it.


def downloaded(w, name, is_noise):
    wanted = experiment(w).download(name, is_noise)
    return [fill(rules.download.output.receipt, w, download=wanted.folder_name)] if wanted else []


def downloaded_corpus(w):
    return downloaded(w, experiment(w).corpus.format, is_noise=False)


def if_damaged(w):
    folder = project.download_folder / w.download
    staleness().mind_times([str(folder / RECEIPT_FILE)], [])
    return trigger(not is_whole(folder))


def listed(w, name, pattern):
    """The run's own listing of a local corpus, or else the one that a job makes."""
    return local(listing(w).files[name]) if listing(w).files else fill(pattern, w)


def set_seed(w, split):
    with ending_plainly():
        return project.seed_of_set(w.experiment, seed(w), split)


def prepared(w, split):
    return fill(rules.prepare.output.audio, w, seed=set_seed(w, split), split=split)


def noises(w, names):
    seeds = {name: project.seed_of_noise(w.experiment, seed(w), name) for name in names}
    return [fill(rules.noise.output.samples, w, seed=seeds[name], noise=name) for name in names]


def checked(w):
    """Nothing is computed before the check has passed. A shared job waits for a seed in use."""
    seeds = experiment(w).seeds
    return [fill(rules.check.output.checked, w, seed=seed(w) if seed(w) in seeds else seeds[0])]


def set_audio(w):
    """What is trained or tuned on."""
    return prepared(w, "train") if w.split == "train" else fill(rules.mix_dev.output.audio, w)


def test_audio(w):
    return prepared(w, "test") if w.condition == "test" else fill(rules.mix.output.audio, w)


def floor_if_needed(w, names):
    needs_floor = any(front_end_named(name).needs_floor for name in names)
    return [fill(rules.tune_floor.output.floor, w)] if needs_floor else []


def clean_if_needed(w, split):
    return [prepared(w, split)] if front_end_named(front_end(w)).needs_clean else []


def training_features(w, name):
    pattern = rules.features.output.features
    return fill(pattern, w, seed=set_seed(w, "train"), front_end=path_label(name), split="train")


def dev_features(w):
    labels = map(path_label, method(w).front_ends)
    return [fill(rules.features.output.features, w, front_end=x, split="dev") for x in labels]


def test_features(w):
    def of(name):
        is_shared = w.condition == "test" and not front_end_named(name).needs_floor
        shared = {"seed": set_seed(w, "test")} if is_shared else {}
        return fill(rules.test_features.output.features, w, front_end=path_label(name), **shared)

    return [*map(of, method(w).front_ends)]


def trained(pattern, w, **more):
    """A file that only the training set decides."""
    return fill(pattern, w, seed=set_seed(w, "train"), **more)


def lead(w):
    return path_label(training_front_end(method(w).lead))


def fitted_streams(w):
    models = (stream.model for stream in method(w).streams if stream.model != NETWORK)
    further = sorted({path_label(training_front_end(model)) for model in models} - {lead(w)})
    if method(w).coupling == Coupling.CODEBOOK:
        return [fill(rules.codebook.output.table, w, front_end=x, lead=lead(w)) for x in further]
    return [trained(rules.fit.output.gaussians, w, front_end=x, lead=lead(w)) for x in further]


def network_members(w):
    network, pattern = method(w).network, rules.network.output.weights
    members = range(1, network.members + 1) if method(w).has_network else []
    return [fill(pattern, w, recipe=network.label, member=n, lead=lead(w)) for n in members]


def in_run(pattern, w, run, name, **more):
    reading = contender(also(w, method=name)).first_alike(run.reading)
    return fill(pattern, w, seed=run.seed, reading=reading, method=name, **more)


def at_place(pattern, w, place):
    return in_run(pattern, w, place.run, place.method, condition=place.condition.label)


def words_at(w, place):
    is_ours = contender(also(w, method=place.method)).method.streams
    return at_place((rules.decode if is_ours else rules.recognise).output.words, w, place)


def all_recognisers(w):
    return [in_run(rules.tune.output.recogniser, w, *x) for x in tuned_methods(experiment(w))]


def all_sensitivities(w):
    places = sensitivity_places(experiment(w))
    return [at_place(rules.sensitivity.output.sums, w, place) for place in places]


def first_run_recogniser(w, name):
    return in_run(rules.tune.output.recogniser, w, runs_of(experiment(w))[0], name)


# Published files


def shown(path, **labels):
    """A published file that Snakemake's own --report shows too."""
    kind = f"{min(labels)}s"
    return report(update(path), category="{experiment}", subcategory=kind, labels=labels)


def first_seed(w, **more):
    return also(w, seed=experiment(w).seeds[0], **more)


def model_to_draw(w):
    return [first_run_recogniser(w, "rejection")] if w.figure == "zhang-figure-1" else []


def example_mixtures(w):
    conditions = example_conditions(experiment(w).conditions)
    return [test_audio(first_seed(w, condition=each.label)) for each in conditions]


def models(w):
    names = (each.name for each in experiment(w).contenders if each.method.streams)
    return [fill(rules.model.output.model, w, method=name) for name in names]


def tables(w):
    names = Tables(experiment(w)).names
    return [fill(pattern, w, table=name) for name in names for pattern in rules.table.output]


def claim_names(w):
    return [claim.name for claim in testable_claims(experiment(w))]


def figures(w):
    names = figure_captions(experiment(w))
    return [fill(pattern, w, figure=name) for name in names for pattern in rules.figure.output] + [
        fill(x, w, claim=name) for name in claim_names(w) for x in rules.claim_figure.output
    ]


def linked_from_report(w):
    return [fill(x, w) for x in [*rules.tables.output, *rules.examples.output]] + figures(w)


def results_of(*names):
    """Every published file of these experiments."""

    def files(_):
        with ending_plainly():
            defined = project.names(names)
        asked.extend(name for name in defined if name not in asked)
        for w in (also({}, experiment=name) for name in defined):
            yield from [fill(rules.report.output.page, w), *linked_from_report(w)]
            yield from [*tables(w), *models(w)]

    return files


def of_each_asked(pattern):
    names = asked or project.names(project.settings.run)
    return [fill(pattern, {}, experiment=name) for name in names]


def earlier_overviews(w):
    """Of the other finished experiments, which the index links to but does not build."""
    before, after = rules.score.output.overview.split("{experiment}")
    pages = glob.glob(f"{glob.escape(before)}*/report.html")
    paths = {os.path.dirname(page) + after for page in pages}
    paths -= {*of_each_asked(rules.score.output.overview)}
    return {path: content_digest(path) for path in sorted(paths)}
