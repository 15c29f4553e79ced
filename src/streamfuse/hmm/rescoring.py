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

SENTENCES = 10


@helper
def _offer(scores: Array, histories: Array, score: float, history: int) -> None:
    """To a node's tokens, which are in falling order and have different histories."""
    place = len(scores) - 1
    for k in range(len(scores)):
        if histories[k] == history:
            place = k
    if score > scores[place]:
        while place and score > scores[place - 1]:
            scores[place], histories[place] = scores[place - 1], histories[place - 1]
            place -= 1
        scores[place], histories[place] = score, history


@kernel
def _best_histories(graph: Graph, weights: Array, table: Array, count: int) -> tuple[Array, Array]:
    """Viterbi, in which each node keeps the best token of each of its best word histories.

    History 0 is empty. Row h of the second array has the history before h, and h's last word.
    """
    emitting, shape = len(graph.states), (2, len(graph.frames_to_end), count)
    scores, histories = np.full(shape, -np.inf), np.full(shape, -1)
    words: Array = graph.words.astype(np.int64)
    numbers, links = {(-1, NO_WORD): 0}, [(-1, NO_WORD)]
    for t in range(len(table) + 1):
        now = t % 2
        scores[now], histories[now] = -np.inf, -1
        if not t:
            scores[now, emitting, 0], histories[now, emitting, 0] = 0, 0
        for node in range(0 if t else emitting, shape[1]):
            then = 1 - now if node < emitting else now
            emission = table[t - 1, graph.states[node]] if node < emitting else 0
            for arc in range(graph.first_arc[node], graph.first_arc[node + 1]):
                for k in range(count):
                    score = scores[then, graph.sources[arc], k] + weights[arc] + emission
                    if score <= scores[now, node, -1]:
                        break
                    history = histories[then, graph.sources[arc], k]
                    if words[arc] != NO_WORD:
                        link = history, words[arc]
                        history = numbers.setdefault(link, len(links))
                        if history == len(links):
                            links.append(link)
                    _offer(scores[now, node], histories[now, node], score, history)
    return histories[len(table) % 2, -1], np.array(links)


def best_sentences(search: Search, table: Array, count: int = SENTENCES) -> list[list[int]]:
    """The best different word sequences, best first, from (frames, states) log scores."""
    ends, links = _best_histories(search.graph, search.weights, table, count)

    def words(history: int) -> list[int]:
        return [*words(links[history, 0]), int(links[history, 1])] if history else []

    return [words(history) for history in ends if history >= 0]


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
