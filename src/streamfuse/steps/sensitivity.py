"""Each utterance's sums of output sensitivity and rejection along the best path."""

import numpy as np

from streamfuse.arrays import Json
from streamfuse.methods.catalogue import columns, decoding_front_end
from streamfuse.methods.recogniser import Recogniser
from streamfuse.methods.sensitivity import gradient, output_sensitivity
from streamfuse.steps.context import Context
from streamfuse.storage.files import write_json
from streamfuse.storage.store import side_by_side


def run(job: Context, recogniser: str, features: Json) -> None:
    loaded = Recogniser.load(recogniser, trust=True)
    method, rows = loaded.method, []
    for frames in side_by_side(features):
        path, gradients, rejected = loaded.decode(frames).states, [], []
        for stream in method["streams"]:
            heard = frames[decoding_front_end(method, stream)][
                : len(path), columns(stream["model"])
            ]
            slope, kept = gradient(loaded.mixtures(stream["model"]), method["alpha"], heard, path)
            gradients.append(slope)
            rejected.append(1 - kept.mean(axis=1))
        shares = output_sensitivity(gradients, [stream["weight"] for stream in method["streams"]])
        more, less = rejected[0] > rejected[1], rejected[0] < rejected[1]
        per_frame = {
            "frames": np.ones(len(path)),
            **{f"sensitivity_{i + 1}": shares[:, i] for i in (0, 1)},
            **{f"rejected_{i + 1}": rejected[i] for i in (0, 1)},
            # The first stream's, where it is rejected more and less than the second.
            "frames_more": more,
            "frames_less": less,
            "sensitivity_more": shares[more, 0],
            "sensitivity_less": shares[less, 0],
        }
        rows.append({name: float(values.sum()) for name, values in per_frame.items()})
    write_json(job.output, rows)
