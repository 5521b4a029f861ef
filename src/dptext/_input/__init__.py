"""A file of reviews to one clean table.

The guarantee compares a table with and without one person's rows. So a row's content may cause a
refusal, but never changes how other rows are read or which columns are used:

- The header and the delimiter come from the first row with names for the text and the label. If
  another row could be the header, or part of it, the file is refused.
- The columns and the sheet come from the header's names. If several fit, the file is refused.
- Quotes follow the CSV standard, and a TSV file that breaks it has one row a line. A quoted cell
  that could also be several rows is refused.
- A label, a date, a number or a stand-in comes from that cell alone. An unknown or ambiguous one
  is refused.

A file's content decides its format, so a wrong extension does no harm. Messages count rows as a
spreadsheet does, and never quote a review.
"""
