"""Tells a file that is not what its suffix says by its first bytes, before any parser spends time on it."""

import codecs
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
_TEXT = (".bvh", ".amc", ".trc")


def check_signature(path: Path) -> None:
    if path.exists() and not path.is_file():
        raise FileError(path, "this is not a file; choose a take")
    with path.open("rb") as file:
        head = file.read(256)
    suffix, start = path.suffix.lower(), head.removeprefix(codecs.BOM_UTF8).lstrip()
    if suffix == ".npz" and start.startswith(b"PK"):
        return
    for signature, suffixes in _OWN.items():
        if start.startswith(signature) and suffix not in suffixes:
            raise FileError(path, f"this is a {suffixes[0]} file under another suffix; rename it")
    for signatures, reason in _FOREIGN.items():
        if start.startswith(signatures):
            raise FileError(path, reason)
    if suffix in _TEXT and b"\0\0\0\0" in head:
        raise FileError(path, f"this is not text, as a {suffix} file is; export or download it again")
