"""What task code is given in place of unified-planning. These only take notes, and hold nothing but data.

The real library's objects lead, by ordinary attributes, to its engine factory, which imports any module.
Methods, attributes and arguments have the library's names and meanings, since task code uses them.

These modules run only in the worker, anew for each task. They may import each other and the standard library.
"""
