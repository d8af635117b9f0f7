"""A check of the warm runner: paths of an exhaustion are repeated on uninstrumented classes."""

from collections.abc import Sequence

import msgspec

from argv.java.classfile import read_classes
from argv.java.service import JavaService, cache_per_thread
from argv.verdicts.jvm import create_runner_service, encode_classes, send_request
from argv.verdicts.runs import CoveringPath, PathResult
from argv.verdicts.session import Session

_CATCH_ALL_TYPES = (None, "java.lang.Throwable", "java.lang.Error")
_decode_results = msgspec.json.Decoder(list[PathResult]).decode


def find_disagreement(session: Session, paths: Sequence[CoveringPath], *, assertions: bool) -> str | None:
    """Run each of `paths` in a fresh class loader, and describe the first whose result differs."""
    service = _get_cross_check_jvm(session.major, session.settings.sandboxed)
    suspend_at_stop = _has_catch_all_handler(session)
    while paths:
        inputs = [" ".join(path.encoded_inputs) for path in paths]
        fields = [assertions, suspend_at_stop, len(inputs), *inputs, *encode_classes(session.classes)]
        document, needs_restart = send_request(service, fields)
        if needs_restart == b"true":
            service.close()
        results = _decode_results(document)
        for path, result in zip(paths, results, strict=False):
            if result != path.result:
                service.close()  # the run may have left the allow-list
                return (
                    f"the runner disagrees with JDK {session.major} with assertions "
                    f"{'on' if assertions else 'off'}: inputs [{', '.join(path.encoded_inputs)}] give "
                    f"{path.result} instrumented, and {result} uninstrumented"
                )
        paths = paths[len(results) :]
    return None


def _has_catch_all_handler(session: Session) -> bool:
    """Return whether the program could catch the error that ends a run at a failed assumption."""
    return any(
        handler.catch_type in _CATCH_ALL_TYPES
        for class_file in read_classes(session.classes.values()).values()
        for method in class_file.methods
        for handler in method.handlers
    )


@cache_per_thread
def _get_cross_check_jvm(major: int, sandboxed: bool) -> JavaService:
    return create_runner_service("argv.runner.CrossCheck", major, sandboxed, warm=False)
