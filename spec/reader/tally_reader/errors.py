"""The two ways in which reading goes wrong: a chunk is passed over, or a file is refused."""


class Malformed(Exception):
    """A chunk breaks a "must" of the format. Recovery reports it as a problem and goes on."""


class Refusal(Exception):
    """The file cannot be read any further."""

    kind = "refused"

    def __str__(self) -> str:
        return f"{self.kind}: {super().__str__()}"


class NotARecording(Refusal):
    kind = "not a recording"


class Unsupported(Refusal):
    kind = "unsupported"


class OverLimit(Refusal):
    kind = "over a limit"


def require(condition: object, fault: str) -> None:
    if not condition:
        raise Malformed(fault)
