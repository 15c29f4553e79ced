"""Which features each model reads, and what a method therefore needs."""

from streamfuse.arrays import Json

NETWORK = "network"
# The front end and columns of each Gaussian model. Those of one front end share an HMM.
MODELS = {
    "fullband": ("bands", slice(0, 24)),
    "subband": ("bands", slice(24, 48)),
    "mfcc": ("mfcc", slice(None)),
    "cmn": ("cmn", slice(None)),
    "mva": ("mva", slice(None)),
    "ratemap": ("ratemap", slice(0, 64)),
}
DISTORTION_COLUMNS = {"fullband": slice(48, 72), "subband": slice(72, 96)}
SNR_COLUMNS = slice(64, 96)


def is_own_file(name: str) -> bool:
    return name.endswith(".py")


def training_front_end(model: str) -> str:
    if model == NETWORK:
        return "filterbank"
    return model if is_own_file(model) else MODELS[model][0]


def columns(model: str) -> slice:
    return MODELS[model][1] if model in MODELS else slice(None)


def models_of(front_end: str) -> list[str]:
    return [name for name, (source, _) in MODELS.items() if source == front_end] or [front_end]


def decoding_front_end(method: Json, stream: Json) -> str:
    front_end = training_front_end(stream["model"])
    if front_end == "bands" and method["subtraction"]:
        return "subtracted"
    return "oracle" if stream["likelihood"] == "oracle-mask" else front_end


def front_ends(method: Json) -> list[str]:
    return sorted({decoding_front_end(method, stream) for stream in method["streams"]})
