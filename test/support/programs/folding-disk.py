"""A FUSE file system that treats names as a Mac's disk does: python3 folding-disk.py BACKING MOUNT

It keeps each name as it was written, and finds it in any case, with accents composed or not.
"""

import os
import sys
import unicodedata

from fusepy import FUSE, Operations

BACKING, MOUNT = sys.argv[1:]
STAT_FIELDS = "st_ino st_mode st_nlink st_uid st_gid st_size st_atime st_mtime st_ctime".split()
DISK_FIELDS = "f_bsize f_frsize f_blocks f_bfree f_bavail f_files f_ffree f_namemax".split()


def fold(name):
    return unicodedata.normalize("NFC", name).casefold()


def find(path):
    """Where a path is kept. A name that matches nothing stays as it is."""
    found = BACKING
    for name in filter(None, path.split("/")):
        if not os.path.lexists(os.path.join(found, name)):
            name = next((it for it in os.listdir(found) if fold(it) == fold(name)), name)
        found = os.path.join(found, name)
    return found


def at_path(function):
    return lambda _self, path, *rest: function(find(path), *rest)


class FoldingDisk(Operations):
    chmod = at_path(os.chmod)
    mkdir = at_path(os.mkdir)
    open = at_path(os.open)
    readlink = at_path(os.readlink)
    rmdir = at_path(os.rmdir)
    unlink = at_path(os.unlink)
    utimens = at_path(os.utime)

    def getattr(self, path, _handle=None):
        stats = os.lstat(find(path))
        return {field: getattr(stats, field) for field in STAT_FIELDS}

    def statfs(self, _path):
        stats = os.statvfs(BACKING)
        return {field: getattr(stats, field) for field in DISK_FIELDS}

    def readdir(self, path, _handle):
        for entry in os.scandir(find(path)):
            stats = entry.stat(follow_symlinks=False)
            yield entry.name, {"st_ino": stats.st_ino, "st_mode": stats.st_mode}, 0

    def create(self, path, mode, _info=None):
        return os.open(find(path), os.O_RDWR | os.O_CREAT, mode)

    def read(self, _path, size, offset, handle):
        return os.pread(handle, size, offset)

    def write(self, _path, data, offset, handle):
        return os.pwrite(handle, data, offset)

    def truncate(self, path, length, handle=None):
        os.truncate(handle or find(path), length)

    def release(self, _path, handle):
        os.close(handle)

    def symlink(self, path, target):
        os.symlink(target, find(path))

    def link(self, path, target):
        os.link(find(target), find(path))

    def rename(self, old, new):
        source, target = find(old), find(new)
        if source == target:
            target = os.path.join(os.path.dirname(target), os.path.basename(new))
        os.rename(source, target)


# With no cache in the kernel, a change through one spelling shows at once through another.
FUSE(FoldingDisk(), MOUNT, foreground=True, nothreads=True, use_ino=True, entry_timeout=0, attr_timeout=0)
