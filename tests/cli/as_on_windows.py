"""python as_on_windows.py COMMAND...: dptext, with the limits that it would meet on Windows.

The libraries stay those of this system, so modules and functions are hidden from dptext alone.
"""

import builtins
import os
import pkgutil
import shlex
import sys
import warnings
from importlib import import_module
from pathlib import Path
from types import SimpleNamespace

import psutil

MISSING_MODULES = {"fcntl", "grp", "pwd", "resource", "termios"}
MISSING_FUNCTIONS = ("fchmod", "fork", "getppid", "getuid", "sched_getaffinity")
FORBIDDEN_IN_NAMES = set('<>:"|?*')


def refuse(message):
    raise PermissionError(13, f"On Windows: {message}")


def check_file_operation(event, arguments):
    if event == "open" and isinstance(arguments[0], str | os.PathLike):
        path, is_removing_a_tree = (
            Path(arguments[0]),
            "shutil" in sys._getframe(1).f_code.co_filename,
        )
        if path.is_dir() and not is_removing_a_tree:
            refuse(f"the folder {path} cannot be opened")
        if FORBIDDEN_IN_NAMES & set(path.name) and arguments[2] & os.O_CREAT:
            refuse(f"{path.name} is no file name")
    elif event in ("os.rename", "os.remove"):
        opened = {Path(each.path) for each in psutil.Process().open_files()}
        for path in arguments[: 2 if event == "os.rename" else 1]:
            if any(each.is_relative_to(Path(path).absolute()) for each in opened):
                refuse(f"{path} is in use")
    elif event == "os.symlink":
        refuse("a link needs an administrator")


def without_unix_modules(name, globals=None, *arguments, real_import=builtins.__import__, **named):
    if name in MISSING_MODULES and (globals or {}).get("__name__", "").startswith("dptext"):
        raise ModuleNotFoundError(name)
    return real_import(name, globals, *arguments, **named)


def without_replacing(source, target, real_rename=os.rename):
    if Path(target).exists():
        raise FileExistsError(17, f"On Windows: {target} exists")
    real_rename(source, target)


def changed(module, without=(), **values):
    kept = {name: value for name, value in vars(module).items() if name not in without}
    return SimpleNamespace(**kept | values)


builtins.__import__ = without_unix_modules
# The study's modules are imported too, so that one that needs Unix to load is found.
for found in pkgutil.walk_packages(import_module("dptext").__path__, "dptext."):
    if found.name != "dptext.__main__":
        own = import_module(found.name)
        own.sys, own.os = changed(sys, platform="win32"), changed(os, MISSING_FUNCTIONS, name="nt")
os.rename = without_replacing
Path.is_mount = lambda _: refuse("Python 3.11 has no is_mount")
sys.addaudithook(check_file_operation)
# Text without a named encoding would be read and written as CP932.
warnings.filterwarnings("error", category=EncodingWarning, module="dptext")

from dptext._cli.main import main  # noqa: E402

for command in sys.argv[1:]:
    if code := main(shlex.split(command)):
        sys.exit(code)
