"""Keyframes and clicked frames, gathered into groups that matches connect: in effect, one a camera."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np
import scipy.sparse
from scipy.sparse.csgraph import connected_components, dijkstra

from ...arrays import Floats, Ints
from ..camera import transform
from ..clicks import Click
from .linking import Link
from .survey import Survey


@dataclass(frozen=True, eq=False)
class Group:
    """A node is a place in `frames`, which are in order."""

    frames: Ints
    links: list[Link]
    clicks: dict[int, list[Click]]
    """By node."""

    @cached_property
    def ends(self) -> Ints:
        """(links, 2) nodes."""
        return np.searchsorted(self.frames, [(link.first, link.second) for link in self.links]).reshape(-1, 2)

    @cached_property
    def links_at(self) -> list[list[int]]:
        links: list[list[int]] = [[] for _ in self.frames]
        for link, ends in enumerate(self.ends):
            for node in ends:
                links[node].append(link)
        return links

    def outwards(self, sources: Sequence[int], stepwise: bool) -> Iterator[tuple[int, int]]:
        """Every other node and the link that best reaches it, the surest first.

        With `stepwise`, a link to a distant keyframe is taken only where nothing else leads.
        """
        doubt = np.array([1 / (1 + link.inliers.sum()) for link in self.links])
        if stepwise:
            doubt = doubt + len(self.frames) * (np.abs(self.ends[:, 0] - self.ends[:, 1]) > 1)
        graph = scipy.sparse.csr_array((doubt, self.ends.T), shape=(len(self.frames),) * 2)
        distances, parents, _ = dijkstra(
            graph, directed=False, indices=sources, return_predecessors=True, min_only=True
        )
        for node in np.argsort(distances)[len(sources) :].tolist():
            yield node, next(link for link in self.links_at[node] if parents[node] in self.ends[link])

    def oriented(self, link: int, towards: int) -> tuple[int, Floats]:
        """The link's other node, and its matches (N, 2, 2) from there to the node `towards`."""
        first, second = self.ends[link].tolist()
        points = self.links[link].points
        return (first, points) if second == towards else (second, points[:, ::-1])

    def pooled_clicks(self, node: int) -> list[Click]:
        """All the clicks, carried to one frame along the matches. Rough, but enough to start from."""
        to_node = {node: np.eye(3)}
        for other, link in self.outwards([node], stepwise=False):
            parent, matches = self.oriented(link, other)
            matches = matches[self.links[link].inliers]
            to_node[other] = to_node[parent] @ cv2.findHomography(matches[:, 1], matches[:, 0])[0]
        moved = [
            (click, transform(to_node[other], click.pixel))
            for other, clicks in self.clicks.items()
            for click in clicks
        ]
        return [replace(click, frame=int(self.frames[node]), x=x, y=y) for click, (x, y) in moved]


def clicked_groups(survey: Survey, clicks: Mapping[int, list[Click]]) -> list[Group]:
    frames = np.union1d(survey.keyframes, list(clicks)).astype(int)
    links = list(survey.links)
    for frame in clicks:
        anchor = int(survey.anchors[frame])
        if anchor >= 0 and anchor != frame:
            tracks = survey.tracks(anchor)
            last = int(tracks.frames[-1])
            links.append(tracks.link(anchor, frame))
            if last != frame and survey.anchors[last] == last:
                links.append(tracks.link(frame, last))
    links = [link for link in links if link.inliers.sum() >= 8]
    ends = Group(frames, links, {}).ends
    graph = scipy.sparse.csr_array((np.ones(len(ends)), (ends[:, 0], ends[:, 1])), shape=(len(frames),) * 2)
    labels = connected_components(graph, directed=False)[1]
    groups = []
    for label in np.unique(labels[np.searchsorted(frames, list(clicks))]):
        own = frames[labels == label]
        own_links = [link for link, (first, _) in zip(links, ends, strict=True) if labels[first] == label]
        own_clicks = {node: clicks[frame] for node, frame in enumerate(own.tolist()) if frame in clicks}
        groups.append(Group(own, own_links, own_clicks))
    return groups
