"""The widgets' charts.

A `chart.Chart` paints itself row by row in a `style.Style`. A `view.ChartView` scrolls through
one on the screen, and `view.picture` lays several out for image files and reports.
"""
