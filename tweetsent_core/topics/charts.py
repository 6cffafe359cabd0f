"""Posts over time, by sentiment."""

import numpy as np
from markupsafe import Markup

from tweetsent_core.arrays import Ints
from tweetsent_core.labels import LABELS
from tweetsent_core.report.charts import COLOURS, chart
from tweetsent_core.topics.timeline import Timeline


def sentiment_chart(timeline: Timeline, posts: Ints, classes: Ints, width: float, height: float) -> Markup:
    """Negative posts are at the bottom, where their heights can be compared."""
    from matplotlib import dates, ticker

    edges, below = timeline.edges, np.zeros(len(timeline.edges) - 1)
    with chart(width, height) as drawn:
        axes = drawn.axes
        for number, label in enumerate(LABELS):
            above = below + timeline.counts(posts[classes[posts] == number])
            numbers = dates.date2num(edges)  # type: ignore[no-untyped-call]
            axes.stairs(above, numbers, baseline=below, fill=True, color=COLOURS[label], linewidth=0)
            below = above
        ticks = dates.AutoDateLocator(minticks=2, maxticks=int(width * 1.6))  # type: ignore[no-untyped-call]
        names = dates.ConciseDateFormatter(ticks, show_offset=False)  # type: ignore[no-untyped-call]
        names.formats[2] = names.zero_formats[2] = names.zero_formats[3] = "%d %b"
        axes.xaxis.set(major_locator=ticks, major_formatter=names)
        axes.yaxis.set_major_locator(ticker.MaxNLocator(4, integer=True))
        axes.margins(x=0)
        axes.grid(axis="x", visible=False)
    return drawn.svg
