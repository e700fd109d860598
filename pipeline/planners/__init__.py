"""The steps that turn a message into a query, in order of trust: approved examples, the parser, the model.

Each does nothing once an earlier one has given a query or a plan.
"""
