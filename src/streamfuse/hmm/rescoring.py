"""Joshi's equation 3 read literally: the lead finds paths, and the rest is scored along them."""

from collections.abc import Sequence

import numpy as np

from streamfuse.arrays import Array
from streamfuse.compute.jit import helper, kernel
from streamfuse.hmm.fusion import score_all
from streamfuse.hmm.graph import NO_WORD, Graph, compile_transcript
from streamfuse.hmm.model import Lexicon
from streamfuse.hmm.scorer import TABLE, Scorer, fuse
from streamfuse.hmm.search import BestPath, Search

SENTENCES, NO_TOKEN = 10, -1
MARGINS = (100, 300, 1000, 3000, np.inf)  # below the best sentence's log score


@helper
def _offer(scores: Array, histories: Array, row: int, score: float, history: int) -> None:
    """To a row of tokens, which are in falling order and have different histories."""
    place = 0
    while place < scores.shape[1] - 1 and histories[row, place] not in (history, NO_TOKEN):
        place += 1
    if score > scores[row, place]:
        while place and score > scores[row, place - 1]:
            scores[row, place] = scores[row, place - 1]
            histories[row, place] = histories[row, place - 1]
            place -= 1
        scores[row, place], histories[row, place] = score, history


@kernel
def _best_histories(
    graph: Graph, weights: Array, table: Array, floors: Array, count: int
) -> tuple[Array, Array]:
    """Viterbi, in which each node keeps the best token of each of its best word histories.

    Tokens below floors[t, node] are dropped. History 0 is empty, and row h of the second
    array has the history before h, and h's last word.
    """
    emitting, nodes = len(graph.states), len(graph.frames_to_end)
    # A row for each node in even frames, then for each in odd ones.
    scores, histories = np.full((2 * nodes, count), -np.inf), np.full((2 * nodes, count), NO_TOKEN)
    scores[emitting, 0], histories[emitting, 0] = 0, 0
    words: Array = graph.words.astype(np.int64)
    numbers, links = {(NO_TOKEN, NO_WORD): 0}, [(NO_TOKEN, NO_WORD)]
    for t in range(len(table) + 1):
        now = t % 2 * nodes
        if t:
            scores[now : now + nodes], histories[now : now + nodes] = -np.inf, NO_TOKEN
        for node in range(0 if t else emitting, nodes):
            then = nodes - now if node < emitting else now
            emission = table[t - 1, graph.states[node]] if node < emitting else 0
            for arc in range(graph.first_arc[node], graph.first_arc[node + 1]):
                source = then + np.int64(graph.sources[arc])
                for k in range(count):
                    score = scores[source, k] + weights[arc] + emission
                    if score <= max(scores[now + node, -1], floors[t, node]):
                        break
                    history = histories[source, k]
                    if words[arc] != NO_WORD:
                        link = history, words[arc]
                        history = numbers.setdefault(link, len(links))
                        if history == len(links):
                            links.append(link)
                    _offer(scores, histories, now + node, score, history)
    return histories[len(table) % 2 * nodes + nodes - 1], np.array(links)


def best_sentences(search: Search, table: Array, count: int = SENTENCES) -> list[list[int]]:
    """The best different word sequences, best first, from (frames, states) log scores.

    Knowing the best score still to come, we can drop every token that cannot end within a margin
    of the best sentence. The margin widens until enough sentences are left, so none is lost.
    """
    if (best := search([TABLE.on(table)], len(table)).score) == -np.inf:
        return []
    to_come = search.best_to_come(table)[::-1]
    for margin in MARGINS:
        floors = np.full((len(table) + 1, len(search.graph.frames_to_end)), -np.inf)
        if margin < np.inf:
            floors[1:, : to_come.shape[1]] = best - margin - to_come
        ends, links = _best_histories(search.graph, search.weights, table, floors, count)
        if ends[-1] != NO_TOKEN:
            break

    def words(history: int) -> list[int]:
        return [*words(links[history, 0]), int(links[history, 1])] if history else []

    return [words(history) for history in ends if history != NO_TOKEN]


def rescored(
    search: Search, lexicon: Lexicon, lead: Sequence[Scorer], others: Sequence[Scorer], frames: int
) -> BestPath:
    table, further = (score_all(fuse(x), frames, lexicon.state_count) for x in (lead, others))
    scorers = [TABLE.on(table)]

    def with_both_streams(sentence: list[int]) -> BestPath:
        graph = compile_transcript(lexicon, [lexicon.words[word] for word in sentence])
        path = Search(graph, search.transitions, np.inf, search.penalty)(scorers, frames)
        return path._replace(
            score=path.score + further[range(frames), path.states].sum(dtype=float)
        )

    paths = [*map(with_both_streams, best_sentences(search, table))]
    return max(paths, key=lambda path: path.score) if paths else search(scorers, frames)
