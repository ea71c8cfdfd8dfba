site_name: cardsolve
theme:
  name: readthedocs
  highlightjs: false  # The pages load nothing from elsewhere.
use_directory_urls: false
validation:
  omitted_files: warn
  anchors: warn
  unrecognized_links: warn
markdown_extensions: [tables, pymdownx.superfences]
plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          options:
            docstring_options: {returns_multiple_items: false, returns_named_value: false}
            filters: ["!^_"]
            show_bases: false
            show_root_toc_entry: false
            show_source: false
nav:
  - index.md
  - tutorial.md
  - glossary.md
  - Use: [web.md, commands.md, play.md, python.md, api.md, files.md, limits.md]
  - Le Truc: [truc.md, truc-analysis.md, truc-habits.md, truc-play.md, truc-findings.md, truc-method.md]
  - Piquet: [piquet.md, piquet-notation.md, piquet-tables.md, piquet-findings.md, piquet-method.md, piquet-cards.md, piquet-benchmarks.md]
  - Other forms of Piquet: [piquet-forms.md, piquet-several.md, piquet-several-method.md]
  - Other games: games.md
  - Solving any game: solving.md
  - Reference: [reference/cardsolve.md, reference/truc.md, reference/piquet.md, reference/several.md]
  - The project: [benchmarks.md, contributing.md]
