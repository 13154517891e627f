"""Tree-augmented naive Bayes (Friedman, Geiger and Goldszmidt, 1997).

`edges` chooses each attribute's parent, and estimates P(a | parent, c). Its functions take
`entries` of shape (attributes, rows): each value's place among those of its attribute.
"""
