"""Video files for tests and timings: plain bitmaps in AVI, which takes no encoder."""

import struct

import numpy as np
from PIL import Image


def scene(colour, place, count=12, size=(96, 128)):
    """Frames of a coloured square that drifts before a wall. Each `place` has another wall."""
    height, width = size
    grain = np.random.default_rng(place).integers(60, 200, (height // 4, width // 4), np.uint8)
    wall = np.asarray(Image.fromarray(grain).resize((width, height), Image.Resampling.BICUBIC).convert("RGB"))
    frames = np.repeat(wall[None], count, axis=0)
    for index, frame in enumerate(frames):
        left = width // 16 + index * width // (16 * count)
        frame[height // 8 : height // 2, left : left + width // 3] = colour
    return frames


def _chunk(name, body):
    return name + struct.pack("<I", len(body)) + body + b"\0" * (len(body) % 2)


def write_video(path, frames, rate=30):
    """The width must be a multiple of 4."""
    count, height, width, _channels = frames.shape
    main = struct.pack("<14I", 10**6 // rate, 0, 0, 16, count, 0, 1, 0, width, height, 0, 0, 0, 0)
    stream = b"vidsDIB " + struct.pack("<10I4H", 0, 0, 0, 1, rate, 0, count, 0, 0, 0, 0, 0, width, height)
    picture = struct.pack("<3I2H4s5I", 40, width, height, 1, 24, b"", 0, 0, 0, 0, 0)
    streams = _chunk(b"LIST", b"strl" + _chunk(b"strh", stream) + _chunk(b"strf", picture))
    movie, index = b"movi", b""
    for frame in frames:
        index += b"00db" + struct.pack("<3I", 16, len(movie), frame.size)
        # From the bottom up, and blue first.
        movie += _chunk(b"00db", frame[::-1, :, ::-1].tobytes())
    header = _chunk(b"LIST", b"hdrl" + _chunk(b"avih", main) + streams)
    path.write_bytes(_chunk(b"RIFF", b"AVI " + header + _chunk(b"LIST", movie) + _chunk(b"idx1", index)))
    return path
