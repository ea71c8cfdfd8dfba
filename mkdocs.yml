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
            extensions: [tools/reference_names.py]
            filters: ["!^_"]
            inherited_members: true
            show_bases: false
            show_root_toc_entry: false
            show_source: false
nav:
  - index.md
  - tutorial.md
  - Use: [advice.md, play.md, study-truc.md, family.md, study-piquet.md]
  - Build on it: [export.md, bundle.md, python.md, api.md, games.md]
  - Look up: [rules.md, files.md, limits.md, method.md, benchmarks.md]
  - Reference: [reference/cardsolve.md, reference/truc.md, reference/piquet.md, reference/several.md]
  - contributing.md
