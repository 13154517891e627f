"""Tree-augmented naive Bayes (Friedman, Geiger and Goldszmidt, 1997).

`structure` chooses each attribute's parent, and `edges` estimates P(a | parent, c). Both take
`entries` of shape (attributes, rows): each value's place among those of its attribute.
"""
