"""Stages for the runner's tests. Workers import them from here."""

import errno
import os
import signal
import time
from pathlib import Path

from argv.core.errors import InputError, SetupError
from argv.core.outcome import Skipped
from argv.java.service import JvmTerminated

EXCEPTIONS = {
    "throw": ZeroDivisionError("oops"),
    "bad": InputError("a bad file"),
    "jvm": JvmTerminated("gone"),
    "setup": SetupError("no JDK"),
    "full": OSError(errno.ENOSPC, "No space left on device"),
}


def convert_to_uppercase(item):
    """Process a word and a directory, in which each attempt logs one line."""
    word, directory = item
    log = Path(directory, word)
    is_first_attempt = not log.exists()
    with log.open("a") as attempts:
        attempts.write(f"{os.getpid()}\n")
    if word in EXCEPTIONS:
        raise EXCEPTIONS[word]
    if word == "die" or (word == "die-once" and is_first_attempt):
        os.kill(os.getpid(), signal.SIGKILL)
    if word == "hang" and is_first_attempt:
        time.sleep(600)
    return Skipped("dull") if word == "skip" else word.upper()
