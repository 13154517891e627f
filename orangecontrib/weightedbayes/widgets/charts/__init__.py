"""The widgets' charts.

A `chart.Chart` paints itself row by row in a `style.Style`, and most are a `table.TableChart`.
A `view.ChartView` scrolls through one on the screen, and `view.picture` lays several out for image
files and reports. Plots without rows are matplotlib's, in a `figure.FigureView`.
"""
