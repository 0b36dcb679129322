from gpublur._filter import Job

version: str

class Error(RuntimeError): ...

def create(backend: int, device: int, threads: int, /) -> object: ...
def apply(
    context: object,
    source: object,
    target: object,
    layout: str,
    stream: int | None,
    is_bfloat16: bool,
    job: Job,
    /,
) -> None: ...
def measure(context: object, job: Job, width: int = 0, height: int = 0, /) -> tuple[int, int]: ...
