"""Prints the OpenAPI document of both services: `make openapi`."""

import yaml

from oddplot.stack.front_door import researcher_api

if __name__ == "__main__":
    document = researcher_api().api_doc
    print(yaml.safe_dump(document, sort_keys=False, allow_unicode=True, width=100), end="")
