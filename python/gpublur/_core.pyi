from gpublur._filter import Filter, Job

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
def reach(context: object, described: Filter, /) -> int: ...
