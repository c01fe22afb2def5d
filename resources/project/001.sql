-- Frames count from 0 in the source's own rows, and ranges are half-open.

-- Names and JSON values: where the user was.
CREATE TABLE state (name TEXT PRIMARY KEY, value TEXT NOT NULL CHECK (json_valid(value))) WITHOUT ROWID;

-- `kind` is video, take or library. `path` is relative to the project's folder. `signature` is JSON,
-- {name: [bytes, fingerprint]}: of a file under the name '.', or of a sample of a folder's files.
CREATE TABLE media (
    id INTEGER PRIMARY KEY, kind TEXT NOT NULL, path TEXT NOT NULL,
    signature TEXT NOT NULL CHECK (json_valid(signature))
);
CREATE INDEX media_by_path ON media (path);

-- Search

CREATE TABLE ranges (source INTEGER PRIMARY KEY REFERENCES media, start INTEGER NOT NULL, stop INTEGER NOT NULL);

CREATE TABLE boxes (
    video INTEGER REFERENCES media, person INTEGER, frame INTEGER,
    x REAL NOT NULL, y REAL NOT NULL, width REAL NOT NULL, height REAL NOT NULL,
    PRIMARY KEY (video, person, frame)
) WITHOUT ROWID;

CREATE TABLE pins (
    source INTEGER REFERENCES media, take INTEGER REFERENCES media, source_frame INTEGER, take_frame INTEGER,
    PRIMARY KEY (source, take, source_frame, take_frame)
) WITHOUT ROWID;

-- A result marked right or wrong, for one person over a range of a source.
CREATE TABLE judgements (
    source INTEGER REFERENCES media, person INTEGER, source_start INTEGER, source_stop INTEGER,
    take INTEGER REFERENCES media, start INTEGER NOT NULL, stop INTEGER NOT NULL,
    mirrored INTEGER NOT NULL, is_right INTEGER NOT NULL,
    PRIMARY KEY (source, person, source_start, source_stop, take)
) WITHOUT ROWID;

-- NULL leaves a value to be worked out from the file.
CREATE TABLE overrides (
    take INTEGER PRIMARY KEY REFERENCES media, unit_m REAL, up_axis TEXT, leading_t_pose INTEGER, fps REAL
);

-- Court

-- `template` is the whole court as JSON, so that a custom one travels with the project.
CREATE TABLE courts (video INTEGER PRIMARY KEY REFERENCES media, template TEXT NOT NULL CHECK (json_valid(template)));

CREATE TABLE clicks (
    video INTEGER REFERENCES media, position INTEGER, frame INTEGER NOT NULL, x REAL NOT NULL, y REAL NOT NULL,
    landmark TEXT, line TEXT, court_x REAL, court_y REAL,
    PRIMARY KEY (video, position)
) WITHOUT ROWID;

-- Scene. Its boxes are those of Search.

CREATE TABLE scene_ranges (video INTEGER PRIMARY KEY REFERENCES media, start INTEGER NOT NULL, stop INTEGER NOT NULL);

-- `tracks` is a track file (.npz): the file that it was imported from may change or go.
CREATE TABLE imported_tracks (video INTEGER PRIMARY KEY REFERENCES media, tracks BLOB NOT NULL);

-- They apply in the order of `position`. `fields` is JSON: the record of that kind in core/people/corrections.py.
CREATE TABLE corrections (
    video INTEGER REFERENCES media, position INTEGER,
    kind TEXT NOT NULL CHECK (kind IN ('joint', 'swap', 'split', 'merge', 'deletion', 'name')),
    fields TEXT NOT NULL CHECK (json_valid(fields)),
    PRIMARY KEY (video, position)
) WITHOUT ROWID;

-- `weights` is JSON, or NULL for those tuned for the method. With no row, everything is at its default.
CREATE TABLE methods (
    video INTEGER PRIMARY KEY REFERENCES media, method TEXT NOT NULL, ablation TEXT NOT NULL, weights TEXT
);

-- A candidate of the trellis, pinned or banned: the take's row `take_frame` on the video's `frame`.
CREATE TABLE picks (
    video INTEGER REFERENCES media, position INTEGER, banned INTEGER NOT NULL,
    person INTEGER NOT NULL, frame INTEGER NOT NULL,
    take INTEGER NOT NULL REFERENCES media, take_frame INTEGER NOT NULL, mirrored INTEGER NOT NULL,
    PRIMARY KEY (video, position)
) WITHOUT ROWID;

-- Labels

-- Something that is labelled, and what its frame numbers mean. Without `media` it is known only by its
-- name in a label file. Without `fps` the frames are the take's own rows at a rate not yet known.
-- `times` holds a video's timestamps as little-endian doubles, where they are uneven.
CREATE TABLE recordings (
    id INTEGER PRIMARY KEY, name TEXT NOT NULL, media INTEGER UNIQUE REFERENCES media,
    fps REAL, frame_count INTEGER, first_frame INTEGER, file_fps REAL, times BLOB
);
CREATE INDEX recordings_by_name ON recordings (name);

CREATE TABLE annotators (id INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE);

CREATE TABLE actions (
    id INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE, shortcut TEXT NOT NULL, colour TEXT NOT NULL,
    position INTEGER NOT NULL
);

-- In these three tables, the spans of one lane may touch but never overlap.
CREATE TABLE intervals (
    recording INTEGER REFERENCES recordings, annotator INTEGER REFERENCES annotators,
    action INTEGER REFERENCES actions, start INTEGER, stop INTEGER NOT NULL CHECK (0 <= start AND start < stop),
    PRIMARY KEY (recording, annotator, action, start)
) WITHOUT ROWID;

-- Suggestions that were turned down.
CREATE TABLE rejections (
    recording INTEGER REFERENCES recordings, annotator INTEGER REFERENCES annotators,
    action INTEGER REFERENCES actions, start INTEGER, stop INTEGER NOT NULL CHECK (0 <= start AND start < stop),
    PRIMARY KEY (recording, annotator, action, start)
) WITHOUT ROWID;

-- Where `annotator` and `other` (the higher id) differed, it was settled that the action is `present` or not.
CREATE TABLE settlements (
    recording INTEGER REFERENCES recordings, annotator INTEGER REFERENCES annotators,
    other INTEGER REFERENCES annotators, present INTEGER,
    action INTEGER REFERENCES actions, start INTEGER, stop INTEGER NOT NULL CHECK (0 <= start AND start < stop),
    PRIMARY KEY (recording, annotator, other, present, action, start)
) WITHOUT ROWID;

-- `kept` is JSON: cells that only their own file format understands.
CREATE TABLE reviews (
    recording INTEGER REFERENCES recordings, annotator INTEGER REFERENCES annotators,
    status TEXT NOT NULL CHECK (status IN ('to do', 'done', 'flagged')),
    note TEXT NOT NULL, comment TEXT NOT NULL, kept TEXT NOT NULL CHECK (json_valid(kept)),
    PRIMARY KEY (recording, annotator)
) WITHOUT ROWID;

-- The take's first row is seen `offset_s` seconds into the video.
CREATE TABLE attachments (
    recording INTEGER PRIMARY KEY REFERENCES recordings, video INTEGER NOT NULL REFERENCES media,
    offset_s REAL NOT NULL
);
