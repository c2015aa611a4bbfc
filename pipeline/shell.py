"""Formats settings and whole commands as a user would type them in a shell."""

import os
import shlex


def flag_words(name: str, value: object = None) -> list[str]:
    """Return the flag for a setting, followed by its value unless that is None or a boolean."""
    flag = "--" + ("no-" if value is False else "") + name.replace("_", "-")
    return [flag] if value is None or isinstance(value, bool) else [flag, str(value)]


def command_line(command: str, *arguments: object, **settings: object) -> str:
    """Return a command that can be copied from a message. Settings that are None are left out."""
    words = ["census24", command, *map(str, arguments)]
    for name, value in settings.items():
        if value is not None:
            words += flag_words(name, value)
    if os.name == "nt":
        from subprocess import list2cmdline

        return list2cmdline(words)
    return shlex.join(words)
