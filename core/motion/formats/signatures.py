"""Tells a file that is not what its suffix says by its first bytes, before any parser spends time on it."""

import codecs
import re
from pathlib import Path

from ...errors import FileError

FBX_ADVICE = (
    "FBX is Autodesk's closed format, and is not read; in Blender choose File > Import > FBX, then "
    "File > Export > glTF 2.0, and open the .glb"
)
_OWN = {
    b"HIERARCHY": (".bvh",),
    b"PathFileType": (".trc",),
    b"glTF": (".glb", ".gltf"),
    b"\x93NUMPY": (".npy",),
    b"\x02\x50": (".c3d",),
}
_FOREIGN = {
    (b"Kaydara FBX", b"; FBX"): f"this is an FBX file. {FBX_ADVICE}",
    (b"version https://git-lfs",): "this is only Git LFS's pointer to the file; fetch it with `git lfs pull`",
    (b"<!DOCTYPE", b"<!doctype", b"<html"): "this is a web page; download the file itself",
    (b"\x1f\x8b", b"7z\xbc", b"Rar!", b"PK\x03\x04"): "this is an archive; unpack it first",
}
# What the start of each text format holds. Small files are left to their parsers, which name the line.
_TEXT = {".bvh": rb"root", ".amc": rb"(?m)^[ \t]*\d+\s|\r\d+\r", ".trc": rb"frame", ".gltf": rb"\{\s*\""}
_HEAD, _SMALL = 1 << 14, 1 << 20


def check_signature(path: Path) -> None:
    if path.exists() and not path.is_file():
        raise FileError(path, "this is not a file; choose a take")
    with path.open("rb") as file:
        head = file.read(_HEAD)
    suffix, start = path.suffix.lower(), head.removeprefix(codecs.BOM_UTF8).lstrip()
    if suffix == ".npz" and start.startswith(b"PK"):
        return
    for signature, suffixes in _OWN.items():
        if start.startswith(signature) and suffix not in suffixes:
            raise FileError(path, f"this is a {suffixes[0]} file under another suffix; rename it")
    for signatures, reason in _FOREIGN.items():
        if start.startswith(signatures):
            raise FileError(path, reason)
    if suffix not in _TEXT or start.startswith(b"glTF"):
        return
    if b"\0\0\0\0" in head[:256]:
        raise FileError(path, f"this is not text, as a {suffix} file is; export or download it again")
    # Without its zeros, UTF-16 reads as ASCII.
    if path.stat().st_size > _SMALL and not re.search(_TEXT[suffix], head.replace(b"\0", b"").lower()):
        raise FileError(path, f"this does not start as a {suffix} file does; export or download it again")
