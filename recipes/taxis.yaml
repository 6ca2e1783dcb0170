title: How many taxis has Canberra?
description: |
  Five taxis pass, with plates numbered from 1 upward. How large is the fleet? The plates and the
  two simple estimates are from section 2.2.1 of David Heslop's statistics text for geoscientists.

data:
  table: |
    plate
    73
    179
    280
    405
    440
  columns:
    plate: {label: Plate number}

steps:
  - id: fleet
    type: population_size
    note: |
      A sample says nothing of its population without assumptions. Here they are that no number is
      skipped or used twice, and that every taxi is as likely to pass.
    column: plate
