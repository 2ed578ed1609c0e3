openapi: 3.1.0
info:
  title: oddplot
  version: 0.2.0
paths:
  /healthz:
    get:
      tags:
      - health
      summary: Is the service running?
      operationId: is_alive
      responses:
        '422':
          description: Bad input; `errors` names each field
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        default:
          description: Any other problem; `type` tells which
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '414':
          description: The address or the headers are too long
        '431':
          description: The address or the headers are too long
        '200':
          description: The process is running
      deprecated: false
  /readyz:
    get:
      tags:
      - health
      summary: Can it reach PostgreSQL? It serves without Redis.
      operationId: is_ready
      responses:
        '422':
          description: Bad input; `errors` names each field
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        default:
          description: Any other problem; `type` tells which
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '414':
          description: The address or the headers are too long
        '431':
          description: The address or the headers are too long
        '200':
          description: Requests can be served
      deprecated: false
  /metrics:
    get:
      tags:
      - health
      summary: Request times and waiting jobs, for Prometheus.
      operationId: get_metrics
      responses:
        '422':
          description: Bad input; `errors` names each field
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        default:
          description: Any other problem; `type` tells which
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '414':
          description: The address or the headers are too long
        '431':
          description: The address or the headers are too long
        '200':
          description: Prometheus metrics
          content:
            text/plain: {}
      deprecated: false
      security:
      - key: []
  /v1/datasets:
    get:
      tags:
      - datasets
      summary: List data sets, newest first.
      operationId: list_datasets
      parameters:
      - name: limit
        in: query
        required: false
        schema:
          title: Limit
          maximum: 1000
          minimum: 1.0
          type: integer
          default: 100
      - name: offset
        in: query
        required: false
        schema:
          title: Offset
          maximum: 1000000000
          minimum: 0.0
          type: integer
          default: 0
      responses:
        '422':
          description: Bad input; `errors` names each field
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        default:
          description: Any other problem; `type` tells which
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '414':
          description: The address or the headers are too long
        '431':
          description: The address or the headers are too long
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Page_Dataset_'
      deprecated: false
      security:
      - key: []
    post:
      tags:
      - datasets
      summary: Upload a table. The same bytes, read the same way, give the same id.
      operationId: upload_dataset
      parameters:
      - name: encoding
        in: query
        description: The encoding of a text file that has no byte-order mark, such as windows-1252.
        required: false
        schema:
          title: Encoding
          maxLength: 200
          minLength: 1
          pattern: ^[^\x00-\x1f]*$
          type: string
          description: The encoding of a text file that has no byte-order mark, such as windows-1252.
          default: utf-8
      - name: separator
        in: query
        description: What stands between the cells of a text file.
        required: false
        schema:
          title: Separator
          anyOf:
          - enum:
            - comma
            - semicolon
            - tab
            - pipe
            - space
            type: string
          - type: 'null'
          description: What stands between the cells of a text file.
      - name: sheet
        in: query
        description: The name of the workbook's sheet, or of the R file's object, that holds the table.
        required: false
        schema:
          title: Sheet
          anyOf:
          - maxLength: 200
            minLength: 1
            pattern: ^[^\x00-\x1f]*$
            type: string
          - type: 'null'
          description: The name of the workbook's sheet, or of the R file's object, that holds the table.
      - name: header_row
        in: query
        description: The row that names the columns; 0 if there is none.
        required: false
        schema:
          title: Header Row
          anyOf:
          - maximum: 1000000000
            minimum: 0.0
            type: integer
          - type: 'null'
          description: The row that names the columns; 0 if there is none.
      - name: skip_rows
        in: query
        description: Rows that are not data, such as totals, units or notes.
        required: false
        schema:
          title: Skip Rows
          type: array
          items:
            maximum: 1000000000
            minimum: 1.0
            type: integer
          description: Rows that are not data, such as totals, units or notes.
          default: []
      - name: keep_rows
        in: query
        description: Rows that are data, though they look like totals or notes.
        required: false
        schema:
          title: Keep Rows
          type: array
          items:
            maximum: 1000000000
            minimum: 1.0
            type: integer
          description: Rows that are data, though they look like totals or notes.
          default: []
      - name: where
        in: query
        description: COLUMN=VALUE keeps only the rows with this value, and COLUMN!=VALUE leaves them out.
        required: false
        schema:
          title: Where
          type: array
          items:
            maxLength: 200
            minLength: 1
            pattern: ^[^\x00-\x1f]*$
            type: string
          description: COLUMN=VALUE keeps only the rows with this value, and COLUMN!=VALUE leaves them
            out.
          default: []
      - name: decimal
        in: query
        description: The decimal mark; the other one then marks thousands.
        required: false
        schema:
          title: Decimal
          anyOf:
          - enum:
            - point
            - comma
            type: string
          - type: 'null'
          description: The decimal mark; the other one then marks thousands.
      - name: date_order
        in: query
        description: The order of day, month and year in dates such as 01/02/2024.
        required: false
        schema:
          title: Date Order
          anyOf:
          - enum:
            - dmy
            - mdy
            - ymd
            type: string
          - type: 'null'
          description: The order of day, month and year in dates such as 01/02/2024.
      - name: missing
        in: query
        description: Further cell values that mean missing, such as -999; COLUMN=VALUE for one column.
        required: false
        schema:
          title: Missing
          type: array
          items:
            maxLength: 200
            minLength: 1
            pattern: ^[^\x00-\x1f]*$
            type: string
          description: Further cell values that mean missing, such as -999; COLUMN=VALUE for one column.
          default: []
      - name: text_columns
        in: query
        description: Columns to keep as text, whatever they hold.
        required: false
        schema:
          title: Text Columns
          type: array
          items:
            maxLength: 200
            minLength: 1
            pattern: ^[^\x00-\x1f]*$
            type: string
          description: Columns to keep as text, whatever they hold.
          default: []
      - name: similar_labels
        in: query
        description: What to do with labels that differ only in letter case or a final full stop.
        required: false
        schema:
          title: Similar Labels
          anyOf:
          - enum:
            - merge
            - keep
            type: string
          - type: 'null'
          description: What to do with labels that differ only in letter case or a final full stop.
      requestBody:
        description: 'A table: CSV, a workbook, Parquet, JSON, SPSS, Stata or R'
        content:
          application/octet-stream:
            schema:
              type: string
              format: binary
          multipart/form-data:
            schema:
              required:
              - file
              type: object
              properties:
                file:
                  type: string
                  format: binary
        required: true
      responses:
        '422':
          description: Bad input; `errors` names each field
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        default:
          description: Any other problem; `type` tells which
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '414':
          description: The address or the headers are too long
        '431':
          description: The address or the headers are too long
        '201':
          description: Created
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Dataset'
      deprecated: false
      security:
      - key: []
  /v1/datasets/{id}:
    get:
      tags:
      - datasets
      summary: What was read from a data set.
      operationId: get_dataset
      parameters:
      - name: id
        in: path
        required: true
        schema:
          title: Id
          type: string
      responses:
        '422':
          description: Bad input; `errors` names each field
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        default:
          description: Any other problem; `type` tells which
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '414':
          description: The address or the headers are too long
        '431':
          description: The address or the headers are too long
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Dataset'
      deprecated: false
      security:
      - key: []
    delete:
      tags:
      - datasets
      summary: Delete a data set that no lineup uses.
      operationId: delete_dataset
      parameters:
      - name: id
        in: path
        required: true
        schema:
          title: Id
          type: string
      responses:
        '422':
          description: Bad input; `errors` names each field
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        default:
          description: Any other problem; `type` tells which
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '414':
          description: The address or the headers are too long
        '431':
          description: The address or the headers are too long
        '204':
          description: No Content
      deprecated: false
      security:
      - key: []
  /v1/experiments:
    get:
      tags:
      - experiments
      summary: List experiments, newest first.
      operationId: list_experiments
      parameters:
      - name: limit
        in: query
        required: false
        schema:
          title: Limit
          maximum: 1000
          minimum: 1.0
          type: integer
          default: 100
      - name: offset
        in: query
        required: false
        schema:
          title: Offset
          maximum: 1000000000
          minimum: 0.0
          type: integer
          default: 0
      responses:
        '422':
          description: Bad input; `errors` names each field
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        default:
          description: Any other problem; `type` tells which
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '414':
          description: The address or the headers are too long
        '431':
          description: The address or the headers are too long
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Page_Experiment_'
      deprecated: false
      security:
      - key: []
    post:
      tags:
      - experiments
      summary: Create an experiment. It opens by itself once its lineups are drawn.
      operationId: create_experiment
      parameters:
      - name: Idempotency-Key
        in: header
        required: false
        schema:
          title: Idempotency-Key
          anyOf:
          - maxLength: 200
            minLength: 1
            pattern: ^[^\x00-\x1f]*$
            type: string
          - type: 'null'
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/Definition'
            example:
              title: Can people see a slope?
              evaluations_per_lineup: 5
              lineups:
              - name: slope
                simulate:
                  model: slope
                  n: 50
                  effect: 0.6
                plot:
                - scatter
        required: true
      responses:
        '422':
          description: Bad input; `errors` names each field
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        default:
          description: Any other problem; `type` tells which
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '414':
          description: The address or the headers are too long
        '431':
          description: The address or the headers are too long
        '202':
          description: Accepted
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/NotedExperiment'
      deprecated: false
      security:
      - key: []
  /v1/imports:
    post:
      tags:
      - experiments
      summary: Create an experiment from a zip archive.
      description: <br/>A refusal lists every bad row and stores nothing. The same files give the same
        experiment.
      operationId: import_archive
      parameters:
      - name: dry_run
        in: query
        description: Check everything and store nothing.
        required: false
        schema:
          title: Dry Run
          type: boolean
          description: Check everything and store nothing.
          default: false
      - name: again
        in: query
        description: Make another experiment from files that were sent before.
        required: false
        schema:
          title: Again
          type: boolean
          description: Make another experiment from files that were sent before.
          default: false
      requestBody:
        description: A zip archive with manifest.csv or study.yaml, and what that names
        content:
          application/octet-stream:
            schema:
              type: string
              format: binary
          multipart/form-data:
            schema:
              required:
              - file
              type: object
              properties:
                file:
                  type: string
                  format: binary
        required: true
      responses:
        '422':
          description: Bad input; `errors` names each field
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        default:
          description: Any other problem; `type` tells which
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '414':
          description: The address or the headers are too long
        '431':
          description: The address or the headers are too long
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/DefinitionSummary'
        '202':
          description: Accepted
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/NotedExperiment'
      deprecated: false
      security:
      - key: []
  /v1/experiments/{id}:
    get:
      tags:
      - experiments
      summary: An experiment's state and progress.
      operationId: get_experiment
      parameters:
      - name: id
        in: path
        required: true
        schema:
          title: Id
          type: string
      responses:
        '422':
          description: Bad input; `errors` names each field
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        default:
          description: Any other problem; `type` tells which
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '414':
          description: The address or the headers are too long
        '431':
          description: The address or the headers are too long
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Experiment'
      deprecated: false
      security:
      - key: []
    delete:
      tags:
      - experiments
      summary: Delete an experiment with its images and responses.
      operationId: delete_experiment
      parameters:
      - name: id
        in: path
        required: true
        schema:
          title: Id
          type: string
      responses:
        '422':
          description: Bad input; `errors` names each field
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        default:
          description: Any other problem; `type` tells which
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '414':
          description: The address or the headers are too long
        '431':
          description: The address or the headers are too long
        '204':
          description: No Content
      deprecated: false
      security:
      - key: []
    patch:
      tags:
      - experiments
      summary: Pause, resume or close an experiment, raise its K, or correct its texts and codes.
      operationId: change_experiment
      parameters:
      - name: id
        in: path
        required: true
        schema:
          title: Id
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/ExperimentChange'
            example:
              state: paused
        required: true
      responses:
        '422':
          description: Bad input; `errors` names each field
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        default:
          description: Any other problem; `type` tells which
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '414':
          description: The address or the headers are too long
        '431':
          description: The address or the headers are too long
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Experiment'
      deprecated: false
      security:
      - key: []
  /v1/experiments/{id}/definition:
    get:
      tags:
      - experiments
      summary: The definition as it stands. Its seed reveals the data panels. It leaves out the webhooks.
      description: <br/>A read-only key gets null for `platform.secret` and `platform.ids`, which admit
        observers.<br/>Only a key with all rights gets `platform.recruitment`.
      operationId: get_definition
      parameters:
      - name: id
        in: path
        required: true
        schema:
          title: Id
          type: string
      responses:
        '422':
          description: Bad input; `errors` names each field
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        default:
          description: Any other problem; `type` tells which
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '414':
          description: The address or the headers are too long
        '431':
          description: The address or the headers are too long
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Definition'
      deprecated: false
      security:
      - key: []
  /v1/experiments/{id}/changes:
    get:
      tags:
      - experiments
      summary: What has been changed since the experiment was created, oldest first.
      operationId: list_changes
      parameters:
      - name: id
        in: path
        required: true
        schema:
          title: Id
          type: string
      responses:
        '422':
          description: Bad input; `errors` names each field
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        default:
          description: Any other problem; `type` tells which
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '414':
          description: The address or the headers are too long
        '431':
          description: The address or the headers are too long
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Changes'
      deprecated: false
      security:
      - key: []
  /v1/keys:
    get:
      tags:
      - keys
      summary: List keys, without their secrets.
      operationId: list_keys
      parameters:
      - name: limit
        in: query
        required: false
        schema:
          title: Limit
          maximum: 1000
          minimum: 1.0
          type: integer
          default: 100
      - name: offset
        in: query
        required: false
        schema:
          title: Offset
          maximum: 1000000000
          minimum: 0.0
          type: integer
          default: 0
      responses:
        '422':
          description: Bad input; `errors` names each field
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        default:
          description: Any other problem; `type` tells which
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '414':
          description: The address or the headers are too long
        '431':
          description: The address or the headers are too long
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Page_Key_'
      deprecated: false
      security:
      - key: []
    post:
      tags:
      - keys
      summary: Make a key. Its secret is in this reply only.
      operationId: make_key
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/Rights'
            example:
              name: co-author
              read_only: true
        required: true
      responses:
        '422':
          description: Bad input; `errors` names each field
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        default:
          description: Any other problem; `type` tells which
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '414':
          description: The address or the headers are too long
        '431':
          description: The address or the headers are too long
        '201':
          description: Created
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/NewKey'
      deprecated: false
      security:
      - key: []
  /v1/keys/{id}:
    delete:
      tags:
      - keys
      summary: Revoke a key, and end its sessions in the console.
      operationId: revoke_key
      parameters:
      - name: id
        in: path
        required: true
        schema:
          title: Id
          exclusiveMaximum: 9007199254740992.0
          minimum: 1.0
          type: integer
      responses:
        '422':
          description: Bad input; `errors` names each field
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        default:
          description: Any other problem; `type` tells which
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '414':
          description: The address or the headers are too long
        '431':
          description: The address or the headers are too long
        '204':
          description: No Content
      deprecated: false
      security:
      - key: []
  /v1/experiments/{id}/lineups:
    get:
      tags:
      - lineups
      summary: List the lineups, without their answers.
      operationId: list_lineups
      parameters:
      - name: id
        in: path
        required: true
        schema:
          title: Id
          type: string
      - name: limit
        in: query
        required: false
        schema:
          title: Limit
          maximum: 1000
          minimum: 1.0
          type: integer
          default: 100
      - name: offset
        in: query
        required: false
        schema:
          title: Offset
          maximum: 1000000000
          minimum: 0.0
          type: integer
          default: 0
      responses:
        '422':
          description: Bad input; `errors` names each field
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        default:
          description: Any other problem; `type` tells which
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '414':
          description: The address or the headers are too long
        '431':
          description: The address or the headers are too long
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Page_LineupSummary_'
      deprecated: false
      security:
      - key: []
    post:
      tags:
      - lineups
      summary: Add lineups. Observers get each as soon as it is drawn.
      operationId: add_lineups
      parameters:
      - name: id
        in: path
        required: true
        schema:
          title: Id
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/MoreLineups'
            example:
              lineups:
              - name: shift
                simulate:
                  model: group-shift
                  n: 50
                  effect: 0.6
                plot:
                - box
        required: true
      responses:
        '422':
          description: Bad input; `errors` names each field
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        default:
          description: Any other problem; `type` tells which
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '414':
          description: The address or the headers are too long
        '431':
          description: The address or the headers are too long
        '202':
          description: Accepted
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/NotedExperiment'
      deprecated: false
      security:
      - key: []
  /v1/experiments/{id}/imports:
    post:
      tags:
      - lineups
      summary: Add the lineups of a zip archive. A refusal lists every bad row, and adds none.
      operationId: import_lineups
      parameters:
      - name: id
        in: path
        required: true
        schema:
          title: Id
          type: string
      requestBody:
        description: A zip archive with manifest.csv or study.yaml, and what that names
        content:
          application/octet-stream:
            schema:
              type: string
              format: binary
          multipart/form-data:
            schema:
              required:
              - file
              type: object
              properties:
                file:
                  type: string
                  format: binary
        required: true
      responses:
        '422':
          description: Bad input; `errors` names each field
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        default:
          description: Any other problem; `type` tells which
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '414':
          description: The address or the headers are too long
        '431':
          description: The address or the headers are too long
        '202':
          description: Accepted
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/NotedExperiment'
      deprecated: false
      security:
      - key: []
  /v1/experiments/{id}/lineups/{name}:
    get:
      tags:
      - lineups
      summary: One lineup, without its answer.
      operationId: get_lineup
      parameters:
      - name: id
        in: path
        required: true
        schema:
          title: Id
          type: string
      - name: name
        in: path
        required: true
        schema:
          title: Name
          type: string
        example: slope
      responses:
        '422':
          description: Bad input; `errors` names each field
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        default:
          description: Any other problem; `type` tells which
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '414':
          description: The address or the headers are too long
        '431':
          description: The address or the headers are too long
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/LineupSummary'
      deprecated: false
      security:
      - key: []
    patch:
      tags:
      - lineups
      summary: Retire a lineup, or raise its own K.
      operationId: change_lineup
      parameters:
      - name: id
        in: path
        required: true
        schema:
          title: Id
          type: string
      - name: name
        in: path
        required: true
        schema:
          title: Name
          type: string
        example: slope
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/LineupChange'
            example:
              evaluations_per_lineup: 8
        required: true
      responses:
        '422':
          description: Bad input; `errors` names each field
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        default:
          description: Any other problem; `type` tells which
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '414':
          description: The address or the headers are too long
        '431':
          description: The address or the headers are too long
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/LineupSummary'
      deprecated: false
      security:
      - key: []
  /v1/experiments/{id}/lineups/{name}/image:
    get:
      tags:
      - lineups
      summary: The image that observers see.
      operationId: get_lineup_image
      parameters:
      - name: id
        in: path
        required: true
        schema:
          title: Id
          type: string
      - name: name
        in: path
        required: true
        schema:
          title: Name
          type: string
        example: slope
      responses:
        '422':
          description: Bad input; `errors` names each field
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        default:
          description: Any other problem; `type` tells which
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '414':
          description: The address or the headers are too long
        '431':
          description: The address or the headers are too long
        '200':
          description: An image that never changes
          content:
            image/png: {}
      deprecated: false
      security:
      - key: []
  /v1/experiments/{id}/lineups/{name}/answer:
    get:
      tags:
      - lineups
      summary: Reveal where the data is.
      operationId: get_lineup_answer
      parameters:
      - name: id
        in: path
        required: true
        schema:
          title: Id
          type: string
      - name: name
        in: path
        required: true
        schema:
          title: Name
          type: string
        example: slope
      responses:
        '422':
          description: Bad input; `errors` names each field
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        default:
          description: Any other problem; `type` tells which
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '414':
          description: The address or the headers are too long
        '431':
          description: The address or the headers are too long
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/LineupAnswer'
      deprecated: false
      security:
      - key: []
  /v1/experiments/{id}/answers:
    get:
      tags:
      - lineups
      summary: Reveal where the data is in every image.
      operationId: list_answers
      parameters:
      - name: id
        in: path
        required: true
        schema:
          title: Id
          type: string
      - name: limit
        in: query
        required: false
        schema:
          title: Limit
          maximum: 1000
          minimum: 1.0
          type: integer
          default: 100
      - name: offset
        in: query
        required: false
        schema:
          title: Offset
          maximum: 1000000000
          minimum: 0.0
          type: integer
          default: 0
      responses:
        '422':
          description: Bad input; `errors` names each field
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        default:
          description: Any other problem; `type` tells which
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '414':
          description: The address or the headers are too long
        '431':
          description: The address or the headers are too long
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Page_ImageAnswer_'
      deprecated: false
      security:
      - key: []
  /v1/experiments/{id}/observers:
    get:
      tags:
      - participation
      summary: List observers by pseudonym, in order of arrival.
      operationId: list_observers
      parameters:
      - name: id
        in: path
        required: true
        schema:
          title: Id
          type: string
      - name: limit
        in: query
        required: false
        schema:
          title: Limit
          maximum: 1000
          minimum: 1.0
          type: integer
          default: 100
      - name: offset
        in: query
        required: false
        schema:
          title: Offset
          maximum: 1000000000
          minimum: 0.0
          type: integer
          default: 0
      responses:
        '422':
          description: Bad input; `errors` names each field
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        default:
          description: Any other problem; `type` tells which
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '414':
          description: The address or the headers are too long
        '431':
          description: The address or the headers are too long
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Page_ObserverSummary_'
      deprecated: false
      security:
      - key: []
  /v1/experiments/{id}/observers/{observer}/exclusion:
    put:
      tags:
      - participation
      summary: Exclude an observer by hand. Their places reopen, and nothing is deleted.
      operationId: exclude_observer
      parameters:
      - name: id
        in: path
        required: true
        schema:
          title: Id
          type: string
      - name: observer
        in: path
        required: true
        schema:
          title: Observer
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/ExclusionByHand'
            example:
              reason: Took part twice.
        required: true
      responses:
        '422':
          description: Bad input; `errors` names each field
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        default:
          description: Any other problem; `type` tells which
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '414':
          description: The address or the headers are too long
        '431':
          description: The address or the headers are too long
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ObserverSummary'
      deprecated: false
      security:
      - key: []
    delete:
      tags:
      - participation
      summary: Undo an exclusion by hand.
      operationId: undo_exclusion
      parameters:
      - name: id
        in: path
        required: true
        schema:
          title: Id
          type: string
      - name: observer
        in: path
        required: true
        schema:
          title: Observer
          type: string
      responses:
        '422':
          description: Bad input; `errors` names each field
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        default:
          description: Any other problem; `type` tells which
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '414':
          description: The address or the headers are too long
        '431':
          description: The address or the headers are too long
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ObserverSummary'
      deprecated: false
      security:
      - key: []
  /v1/experiments/{id}/erasures:
    post:
      tags:
      - participation
      summary: Erase a person's platform id, free text and personal answers. This cannot be undone.
      operationId: erase_observer
      parameters:
      - name: id
        in: path
        required: true
        schema:
          title: Id
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/Erasure'
            example: &id001
              external_id: participant-1
        required: true
      responses:
        '422':
          description: Bad input; `errors` names each field
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        default:
          description: Any other problem; `type` tells which
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '414':
          description: The address or the headers are too long
        '431':
          description: The address or the headers are too long
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ObserverSummary'
      deprecated: false
      security:
      - key: []
  /v1/experiments/{id}/erasures/withdrawn:
    post:
      tags:
      - participation
      summary: Erase everyone who returned their submission, with their choices. This cannot be undone.
      operationId: erase_withdrawn
      parameters:
      - name: id
        in: path
        required: true
        schema:
          title: Id
          type: string
      responses:
        '422':
          description: Bad input; `errors` names each field
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        default:
          description: Any other problem; `type` tells which
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '414':
          description: The address or the headers are too long
        '431':
          description: The address or the headers are too long
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Erased'
      deprecated: false
      security:
      - key: []
  /v1/experiments/{id}/completion:
    get:
      tags:
      - payments
      summary: Whether the person with this platform id has completed the study.
      operationId: look_up_completion
      parameters:
      - name: id
        in: path
        required: true
        schema:
          title: Id
          type: string
      - name: external_id
        in: query
        required: true
        schema:
          title: External Id
          maxLength: 200
          minLength: 1
          pattern: ^[^\x00-\x1f]*$
          type: string
        example: participant-1
      responses:
        '422':
          description: Bad input; `errors` names each field
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        default:
          description: Any other problem; `type` tells which
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '414':
          description: The address or the headers are too long
        '431':
          description: The address or the headers are too long
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Participation'
      deprecated: false
      security:
      - key: []
  /v1/experiments/{id}/payments.csv:
    get:
      tags:
      - payments
      summary: 'The payment list: platform ids, outcomes and completion codes.'
      operationId: export_payments
      parameters:
      - name: id
        in: path
        required: true
        schema:
          title: Id
          type: string
      responses:
        '422':
          description: Bad input; `errors` names each field
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        default:
          description: Any other problem; `type` tells which
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '414':
          description: The address or the headers are too long
        '431':
          description: The address or the headers are too long
        '200':
          description: One row a person who began
          content:
            text/csv: {}
      deprecated: false
      security:
      - key: []
  /v1/experiments/{id}/prolific-approvals:
    post:
      tags:
      - payments
      summary: Whom to approve on Prolific, and whom to look into. The file is not stored.
      description: <br/>Those who have returned their submission or revoked their consent are withdrawn,
        for good.
      operationId: list_prolific_approvals
      parameters:
      - name: id
        in: path
        required: true
        schema:
          title: Id
          type: string
      - name: encoding
        in: query
        description: The encoding of a text file that has no byte-order mark, such as windows-1252.
        required: false
        schema:
          title: Encoding
          maxLength: 200
          minLength: 1
          pattern: ^[^\x00-\x1f]*$
          type: string
          description: The encoding of a text file that has no byte-order mark, such as windows-1252.
          default: utf-8
      - name: separator
        in: query
        description: What stands between the cells of a text file.
        required: false
        schema:
          title: Separator
          anyOf:
          - enum:
            - comma
            - semicolon
            - tab
            - pipe
            - space
            type: string
          - type: 'null'
          description: What stands between the cells of a text file.
      - name: sheet
        in: query
        description: The name of the workbook's sheet, or of the R file's object, that holds the table.
        required: false
        schema:
          title: Sheet
          anyOf:
          - maxLength: 200
            minLength: 1
            pattern: ^[^\x00-\x1f]*$
            type: string
          - type: 'null'
          description: The name of the workbook's sheet, or of the R file's object, that holds the table.
      - name: header_row
        in: query
        description: The row that names the columns; 0 if there is none.
        required: false
        schema:
          title: Header Row
          anyOf:
          - maximum: 1000000000
            minimum: 0.0
            type: integer
          - type: 'null'
          description: The row that names the columns; 0 if there is none.
      - name: skip_rows
        in: query
        description: Rows that are not data, such as totals, units or notes.
        required: false
        schema:
          title: Skip Rows
          type: array
          items:
            maximum: 1000000000
            minimum: 1.0
            type: integer
          description: Rows that are not data, such as totals, units or notes.
          default: []
      - name: keep_rows
        in: query
        description: Rows that are data, though they look like totals or notes.
        required: false
        schema:
          title: Keep Rows
          type: array
          items:
            maximum: 1000000000
            minimum: 1.0
            type: integer
          description: Rows that are data, though they look like totals or notes.
          default: []
      - name: where
        in: query
        description: COLUMN=VALUE keeps only the rows with this value, and COLUMN!=VALUE leaves them out.
        required: false
        schema:
          title: Where
          type: array
          items:
            maxLength: 200
            minLength: 1
            pattern: ^[^\x00-\x1f]*$
            type: string
          description: COLUMN=VALUE keeps only the rows with this value, and COLUMN!=VALUE leaves them
            out.
          default: []
      - name: decimal
        in: query
        description: The decimal mark; the other one then marks thousands.
        required: false
        schema:
          title: Decimal
          anyOf:
          - enum:
            - point
            - comma
            type: string
          - type: 'null'
          description: The decimal mark; the other one then marks thousands.
      - name: date_order
        in: query
        description: The order of day, month and year in dates such as 01/02/2024.
        required: false
        schema:
          title: Date Order
          anyOf:
          - enum:
            - dmy
            - mdy
            - ymd
            type: string
          - type: 'null'
          description: The order of day, month and year in dates such as 01/02/2024.
      - name: missing
        in: query
        description: Further cell values that mean missing, such as -999; COLUMN=VALUE for one column.
        required: false
        schema:
          title: Missing
          type: array
          items:
            maxLength: 200
            minLength: 1
            pattern: ^[^\x00-\x1f]*$
            type: string
          description: Further cell values that mean missing, such as -999; COLUMN=VALUE for one column.
          default: []
      - name: text_columns
        in: query
        description: Columns to keep as text, whatever they hold.
        required: false
        schema:
          title: Text Columns
          type: array
          items:
            maxLength: 200
            minLength: 1
            pattern: ^[^\x00-\x1f]*$
            type: string
          description: Columns to keep as text, whatever they hold.
          default: []
      - name: similar_labels
        in: query
        description: What to do with labels that differ only in letter case or a final full stop.
        required: false
        schema:
          title: Similar Labels
          anyOf:
          - enum:
            - merge
            - keep
            type: string
          - type: 'null'
          description: What to do with labels that differ only in letter case or a final full stop.
      requestBody:
        description: The demographic data that Prolific exports for the study
        content:
          application/octet-stream:
            schema:
              type: string
              format: binary
          multipart/form-data:
            schema:
              required:
              - file
              type: object
              properties:
                file:
                  type: string
                  format: binary
        required: true
      responses:
        '422':
          description: Bad input; `errors` names each field
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        default:
          description: Any other problem; `type` tells which
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '414':
          description: The address or the headers are too long
        '431':
          description: The address or the headers are too long
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Approvals'
      deprecated: false
      security:
      - key: []
  /v1/pictures:
    post:
      tags:
      - pictures
      summary: Upload a lineup's image or one panel's. Only its pixels are kept.
      description: <br/>The same bytes give the same id.
      operationId: upload_picture
      requestBody:
        description: A PNG, JPEG or SVG file
        content:
          application/octet-stream:
            schema:
              type: string
              format: binary
          multipart/form-data:
            schema:
              required:
              - file
              type: object
              properties:
                file:
                  type: string
                  format: binary
        required: true
      responses:
        '422':
          description: Bad input; `errors` names each field
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        default:
          description: Any other problem; `type` tells which
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '414':
          description: The address or the headers are too long
        '431':
          description: The address or the headers are too long
        '201':
          description: Created
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Picture'
      deprecated: false
      security:
      - key: []
    delete:
      tags:
      - pictures
      summary: Delete every picture that no lineup shows.
      operationId: delete_unused_pictures
      responses:
        '422':
          description: Bad input; `errors` names each field
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        default:
          description: Any other problem; `type` tells which
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '414':
          description: The address or the headers are too long
        '431':
          description: The address or the headers are too long
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/DeletedPictures'
      deprecated: false
      security:
      - key: []
  /v1/pictures/{id}:
    get:
      tags:
      - pictures
      summary: The picture as it is stored.
      operationId: get_picture
      parameters:
      - name: id
        in: path
        required: true
        schema:
          title: Id
          type: string
      responses:
        '422':
          description: Bad input; `errors` names each field
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        default:
          description: Any other problem; `type` tells which
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '414':
          description: The address or the headers are too long
        '431':
          description: The address or the headers are too long
        '200':
          description: An image that never changes
          content:
            image/png: {}
      deprecated: false
      security:
      - key: []
    delete:
      tags:
      - pictures
      summary: Delete a picture that no lineup shows.
      operationId: delete_picture
      parameters:
      - name: id
        in: path
        required: true
        schema:
          title: Id
          type: string
      responses:
        '422':
          description: Bad input; `errors` names each field
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        default:
          description: Any other problem; `type` tells which
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '414':
          description: The address or the headers are too long
        '431':
          description: The address or the headers are too long
        '204':
          description: No Content
      deprecated: false
      security:
      - key: []
  /v1/plan:
    get:
      tags:
      - planning
      summary: The K that a detection rate needs, its power, and the observers and cost that it takes.
      operationId: get_plan
      parameters:
      - name: method
        in: query
        description: Which p-value is the verdict. By default `guarded`, or the one that the design calls
          for.
        required: false
        schema:
          title: Method
          anyOf:
          - enum:
            - majumder
            - rank
            - beta_binomial
            - scenario3
            - worst_case
            - guarded
            type: string
          - type: 'null'
          description: Which p-value is the verdict. By default `guarded`, or the one that the design
            calls for.
      - name: level
        in: query
        description: By default 0.05.
        required: false
        schema:
          title: Level
          anyOf:
          - exclusiveMaximum: 1.0
            exclusiveMinimum: 0.0
            type: number
          - type: 'null'
          description: By default 0.05.
      - name: alpha
        in: query
        description: Fixes the beta-binomial's α, which is otherwise estimated from the other lineups.
        required: false
        schema:
          title: Alpha
          anyOf:
          - maximum: 1000000000
            minimum: 1.0e-09
            type: number
          - type: 'null'
          description: Fixes the beta-binomial's α, which is otherwise estimated from the other lineups.
      - name: stop_at_lead
        in: query
        description: Finish a lineup as soon as any panel leads all others by this many picks.
        required: false
        schema:
          title: Stop At Lead
          anyOf:
          - maximum: 1000
            minimum: 1.0
            type: integer
          - type: 'null'
          description: Finish a lineup as soon as any panel leads all others by this many picks.
      - name: detection_rate
        in: query
        description: The chance that one observer picks the data panel, such as 0.3.
        required: true
        schema:
          title: Detection Rate
          maximum: 1
          minimum: 0.0
          type: number
          description: The chance that one observer picks the data panel, such as 0.3.
        example: 0.4
      - name: versus
        in: query
        description: Another design's detection rate. The plan is then for telling the two designs apart.
        required: false
        schema:
          title: Versus
          anyOf:
          - maximum: 0.99
            minimum: 0.01
            type: number
          - type: 'null'
          description: Another design's detection rate. The plan is then for telling the two designs apart.
      - name: power
        in: query
        description: The power wanted for each lineup, or with `versus` for the comparison.
        required: false
        schema:
          title: Power
          exclusiveMaximum: 1.0
          exclusiveMinimum: 0.0
          type: number
          description: The power wanted for each lineup, or with `versus` for the comparison.
          default: 0.8
      - name: evaluations_per_lineup
        in: query
        description: K. By default the smallest that has that power.
        required: false
        schema:
          title: Evaluations Per Lineup
          anyOf:
          - maximum: 500
            minimum: 1.0
            type: integer
          - type: 'null'
          description: K. By default the smallest that has that power.
      - name: panels
        in: query
        description: m, the panels in a lineup.
        required: false
        schema:
          title: Panels
          maximum: 36
          minimum: 2.0
          type: integer
          description: m, the panels in a lineup.
          default: 20
      - name: fresh_nulls
        in: query
        description: Every evaluation has new null panels.
        required: false
        schema:
          title: Fresh Nulls
          type: boolean
          description: Every evaluation has new null panels.
          default: false
      - name: lineups
        in: query
        description: Test and Rorschach lineups in the study.
        required: false
        schema:
          title: Lineups
          maximum: 20000
          minimum: 1.0
          type: integer
          description: Test and Rorschach lineups in the study.
          default: 1
      - name: lineups_per_data_set
        in: query
        description: How many of them show the same data; an observer sees only one of those.
        required: false
        schema:
          title: Lineups Per Data Set
          maximum: 20000
          minimum: 1.0
          type: integer
          description: How many of them show the same data; an observer sees only one of those.
          default: 1
      - name: observer_sd
        in: query
        description: 'With `versus`: how much observers vary, as a standard deviation of log odds.'
        required: false
        schema:
          title: Observer Sd
          maximum: 4
          minimum: 0.0
          type: number
          description: 'With `versus`: how much observers vary, as a standard deviation of log odds.'
          default: 1.1
      - name: data_set_sd
        in: query
        description: 'With `versus`: how much data sets vary, likewise.'
        required: false
        schema:
          title: Data Set Sd
          maximum: 4
          minimum: 0.0
          type: number
          description: 'With `versus`: how much data sets vary, likewise.'
          default: 0.7
      - name: lineups_per_observer
        in: query
        description: At most, checks included.
        required: false
        schema:
          title: Lineups Per Observer
          maximum: 1000
          minimum: 1.0
          type: integer
          description: At most, checks included.
          default: 10
      - name: checks_per_observer
        in: query
        description: Attention checks that each observer answers.
        required: false
        schema:
          title: Checks Per Observer
          maximum: 999
          minimum: 0.0
          type: integer
          description: Attention checks that each observer answers.
          default: 0
      - name: excluded_share
        in: query
        description: The share of observers who are paid but whose answers will not count.
        required: false
        schema:
          title: Excluded Share
          maximum: 0.99
          minimum: 0.0
          type: number
          description: The share of observers who are paid but whose answers will not count.
          default: 0
      - name: seconds_per_lineup
        in: query
        description: The time that one answer takes.
        required: false
        schema:
          title: Seconds Per Lineup
          maximum: 3600
          exclusiveMinimum: 0.0
          type: number
          description: The time that one answer takes.
          default: 45
      - name: setup_minutes
        in: query
        description: The time for consent, instructions and practice.
        required: false
        schema:
          title: Setup Minutes
          maximum: 600
          minimum: 0.0
          type: number
          description: The time for consent, instructions and practice.
          default: 2
      - name: hourly_pay
        in: query
        description: In any currency. Without it there is no cost.
        required: false
        schema:
          title: Hourly Pay
          anyOf:
          - maximum: 1000000000.0
            minimum: 0.0
            type: number
          - type: 'null'
          description: In any currency. Without it there is no cost.
      - name: platform_fee
        in: query
        description: The platform's charge as a share of the pay, such as 0.33.
        required: false
        schema:
          title: Platform Fee
          maximum: 1
          minimum: 0.0
          type: number
          description: The platform's charge as a share of the pay, such as 0.33.
          default: 0
      responses:
        '422':
          description: Bad input; `errors` names each field
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        default:
          description: Any other problem; `type` tells which
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '414':
          description: The address or the headers are too long
        '431':
          description: The address or the headers are too long
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Plan'
      deprecated: false
      security:
      - key: []
  /v1/experiments/{id}/prolific:
    get:
      tags:
      - prolific
      summary: The study on Prolific, as it stood at the last look.
      operationId: get_recruiting
      parameters:
      - name: id
        in: path
        required: true
        schema:
          title: Id
          type: string
      responses:
        '422':
          description: Bad input; `errors` names each field
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        default:
          description: Any other problem; `type` tells which
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '414':
          description: The address or the headers are too long
        '431':
          description: The address or the headers are too long
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Recruiting'
      deprecated: false
      security:
      - key: []
    post:
      tags:
      - prolific
      summary: Make a draft on Prolific from `platform.recruitment`, unless there is one. It is free.
      operationId: draft_on_prolific
      parameters:
      - name: id
        in: path
        required: true
        schema:
          title: Id
          type: string
      responses:
        '422':
          description: Bad input; `errors` names each field
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        default:
          description: Any other problem; `type` tells which
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '414':
          description: The address or the headers are too long
        '431':
          description: The address or the headers are too long
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Recruiting'
      deprecated: false
      security:
      - key: []
  /v1/experiments/{id}/prolific/sync:
    post:
      tags:
      - prolific
      summary: Bring the two sides into step now, as the server does by itself.
      operationId: sync_with_prolific
      parameters:
      - name: id
        in: path
        required: true
        schema:
          title: Id
          type: string
      responses:
        '422':
          description: Bad input; `errors` names each field
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        default:
          description: Any other problem; `type` tells which
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '414':
          description: The address or the headers are too long
        '431':
          description: The address or the headers are too long
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Recruiting'
      deprecated: false
      security:
      - key: []
  /v1/experiments/{id}/prolific/publication:
    post:
      tags:
      - prolific
      summary: Publish the draft within a budget, or change the budget.
      operationId: publish_on_prolific
      parameters:
      - name: id
        in: path
        required: true
        schema:
          title: Id
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/Publication'
            example:
              budget: 5000
        required: true
      responses:
        '422':
          description: Bad input; `errors` names each field
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        default:
          description: Any other problem; `type` tells which
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '414':
          description: The address or the headers are too long
        '431':
          description: The address or the headers are too long
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Quote'
      deprecated: false
      security:
      - key: []
  /v1/experiments/{id}/prolific/approvals:
    post:
      tags:
      - prolific
      summary: Approve everyone who finished here, and list those who need your decision.
      operationId: approve_on_prolific
      parameters:
      - name: id
        in: path
        required: true
        schema:
          title: Id
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/Order'
            example:
              confirm: null
        required: true
      responses:
        '422':
          description: Bad input; `errors` names each field
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        default:
          description: Any other problem; `type` tells which
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '414':
          description: The address or the headers are too long
        '431':
          description: The address or the headers are too long
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Quote'
      deprecated: false
      security:
      - key: []
  /v1/experiments/{id}/prolific/bonuses:
    post:
      tags:
      - prolific
      summary: Pay a bonus to up to 200 of those who finished and have had none.
      operationId: pay_bonuses
      parameters:
      - name: id
        in: path
        required: true
        schema:
          title: Id
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/Bonus'
            example:
              per_find: 5
        required: true
      responses:
        '422':
          description: Bad input; `errors` names each field
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        default:
          description: Any other problem; `type` tells which
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '414':
          description: The address or the headers are too long
        '431':
          description: The address or the headers are too long
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Quote'
      deprecated: false
      security:
      - key: []
  /v1/experiments/{id}/prolific/bonuses/{payment}:
    put:
      tags:
      - prolific
      summary: Say what became of a payment that Prolific did not confirm.
      operationId: settle_bonuses
      parameters:
      - name: id
        in: path
        required: true
        schema:
          title: Id
          type: string
      - name: payment
        in: path
        required: true
        schema:
          title: Payment
          exclusiveMaximum: 9.223372036854776e+18
          minimum: 0.0
          type: integer
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/Settlement'
            example:
              paid: true
        required: true
      responses:
        '422':
          description: Bad input; `errors` names each field
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        default:
          description: Any other problem; `type` tells which
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '414':
          description: The address or the headers are too long
        '431':
          description: The address or the headers are too long
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Recruiting'
      deprecated: false
      security:
      - key: []
  /v1/experiments/{id}/report:
    get:
      tags:
      - report
      summary: The report as a live page. A browser is asked to sign in.
      operationId: get_report
      parameters:
      - name: id
        in: path
        required: true
        schema:
          title: Id
          type: string
      - name: compare
        in: query
        description: The factor whose levels are compared. By default `design`, or else `arm`.
        required: false
        schema:
          title: Compare
          anyOf:
          - maxLength: 200
            minLength: 1
            pattern: ^[^\x00-\x1f]*$
            type: string
          - type: 'null'
          description: The factor whose levels are compared. By default `design`, or else `arm`.
      - name: within
        in: query
        description: Compare them within each level of this factor. By default, one that they interact
          with.
        required: false
        schema:
          title: Within
          anyOf:
          - maxLength: 200
            minLength: 1
            pattern: ^[^\x00-\x1f]*$
            type: string
          - type: 'null'
          description: Compare them within each level of this factor. By default, one that they interact
            with.
      - name: baseline
        in: query
        description: The level that the others are set against. By default the first in sorted order.
        required: false
        schema:
          title: Baseline
          anyOf:
          - maxLength: 200
            minLength: 1
            pattern: ^[^\x00-\x1f]*$
            type: string
          - type: 'null'
          description: The level that the others are set against. By default the first in sorted order.
      - name: adjust_for
        in: query
        description: A factor to adjust for, or `none`. By default all the others.
        required: false
        schema:
          title: Adjust For
          maxLength: 10
          type: array
          items:
            maxLength: 200
            minLength: 1
            pattern: ^[^\x00-\x1f]*$
            type: string
          description: A factor to adjust for, or `none`. By default all the others.
          default: []
      - name: find
        in: query
        description: List only the lineups with this in their name, or with a level such as `design=box`.
        required: false
        schema:
          title: Find
          maxLength: 200
          type: string
          description: List only the lineups with this in their name, or with a level such as `design=box`.
          default: ''
      - name: part
        in: query
        description: Which 120 of the lineups to list.
        required: false
        schema:
          title: Part
          minimum: 1.0
          type: integer
          description: Which 120 of the lineups to list.
          default: 1
      responses:
        '422':
          description: Bad input; `errors` names each field
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        default:
          description: Any other problem; `type` tells which
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '414':
          description: The address or the headers are too long
        '431':
          description: The address or the headers are too long
        '200':
          description: A live page
          content:
            text/html: {}
      deprecated: false
      security:
      - key: []
  /v1/experiments/{id}/report.html:
    get:
      tags:
      - report
      summary: Download the report as one file, which needs no server.
      operationId: download_report
      parameters:
      - name: id
        in: path
        required: true
        schema:
          title: Id
          type: string
      - name: compare
        in: query
        description: The factor whose levels are compared. By default `design`, or else `arm`.
        required: false
        schema:
          title: Compare
          anyOf:
          - maxLength: 200
            minLength: 1
            pattern: ^[^\x00-\x1f]*$
            type: string
          - type: 'null'
          description: The factor whose levels are compared. By default `design`, or else `arm`.
      - name: within
        in: query
        description: Compare them within each level of this factor. By default, one that they interact
          with.
        required: false
        schema:
          title: Within
          anyOf:
          - maxLength: 200
            minLength: 1
            pattern: ^[^\x00-\x1f]*$
            type: string
          - type: 'null'
          description: Compare them within each level of this factor. By default, one that they interact
            with.
      - name: baseline
        in: query
        description: The level that the others are set against. By default the first in sorted order.
        required: false
        schema:
          title: Baseline
          anyOf:
          - maxLength: 200
            minLength: 1
            pattern: ^[^\x00-\x1f]*$
            type: string
          - type: 'null'
          description: The level that the others are set against. By default the first in sorted order.
      - name: adjust_for
        in: query
        description: A factor to adjust for, or `none`. By default all the others.
        required: false
        schema:
          title: Adjust For
          maxLength: 10
          type: array
          items:
            maxLength: 200
            minLength: 1
            pattern: ^[^\x00-\x1f]*$
            type: string
          description: A factor to adjust for, or `none`. By default all the others.
          default: []
      responses:
        '422':
          description: Bad input; `errors` names each field
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        default:
          description: Any other problem; `type` tells which
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '414':
          description: The address or the headers are too long
        '431':
          description: The address or the headers are too long
        '200':
          description: One whole file
          content:
            text/html: {}
      deprecated: false
      security:
      - key: []
  /v1/experiments/{id}/analysis.zip:
    get:
      tags:
      - report
      summary: Download the models' tables as CSV, and their figures as SVG and PDF.
      operationId: download_analysis
      parameters:
      - name: id
        in: path
        required: true
        schema:
          title: Id
          type: string
      - name: compare
        in: query
        description: The factor whose levels are compared. By default `design`, or else `arm`.
        required: false
        schema:
          title: Compare
          anyOf:
          - maxLength: 200
            minLength: 1
            pattern: ^[^\x00-\x1f]*$
            type: string
          - type: 'null'
          description: The factor whose levels are compared. By default `design`, or else `arm`.
      - name: within
        in: query
        description: Compare them within each level of this factor. By default, one that they interact
          with.
        required: false
        schema:
          title: Within
          anyOf:
          - maxLength: 200
            minLength: 1
            pattern: ^[^\x00-\x1f]*$
            type: string
          - type: 'null'
          description: Compare them within each level of this factor. By default, one that they interact
            with.
      - name: baseline
        in: query
        description: The level that the others are set against. By default the first in sorted order.
        required: false
        schema:
          title: Baseline
          anyOf:
          - maxLength: 200
            minLength: 1
            pattern: ^[^\x00-\x1f]*$
            type: string
          - type: 'null'
          description: The level that the others are set against. By default the first in sorted order.
      - name: adjust_for
        in: query
        description: A factor to adjust for, or `none`. By default all the others.
        required: false
        schema:
          title: Adjust For
          maxLength: 10
          type: array
          items:
            maxLength: 200
            minLength: 1
            pattern: ^[^\x00-\x1f]*$
            type: string
          description: A factor to adjust for, or `none`. By default all the others.
          default: []
      responses:
        '422':
          description: Bad input; `errors` names each field
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        default:
          description: Any other problem; `type` tells which
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '414':
          description: The address or the headers are too long
        '431':
          description: The address or the headers are too long
        '200':
          description: An archive
          content:
            application/zip: {}
      deprecated: false
      security:
      - key: []
  /v1/experiments/{id}/deposit.zip:
    get:
      tags:
      - report
      summary: Download the definition, seed, data, images, responses and report, to deposit.
      operationId: download_deposit
      parameters:
      - name: id
        in: path
        required: true
        schema:
          title: Id
          type: string
      - name: typed_reasons
        in: query
        description: Also include the reasons that observers gave in their own words. Read them first.
        required: false
        schema:
          title: Typed Reasons
          type: boolean
          description: Also include the reasons that observers gave in their own words. Read them first.
          default: false
      responses:
        '422':
          description: Bad input; `errors` names each field
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        default:
          description: Any other problem; `type` tells which
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '414':
          description: The address or the headers are too long
        '431':
          description: The address or the headers are too long
        '200':
          description: An archive
          content:
            application/zip: {}
      deprecated: false
      security:
      - key: []
  /v1/experiments/{id}/responses:
    get:
      tags:
      - responses
      summary: List responses, with the columns of responses.csv.
      operationId: list_responses
      parameters:
      - name: id
        in: path
        required: true
        schema:
          title: Id
          type: string
      - name: limit
        in: query
        required: false
        schema:
          title: Limit
          maximum: 1000
          minimum: 1.0
          type: integer
          default: 100
      - name: offset
        in: query
        required: false
        schema:
          title: Offset
          maximum: 1000000000
          minimum: 0.0
          type: integer
          default: 0
      - name: where
        in: query
        description: Such as `status=counted` or `seconds>=2`. Repeat `=` on a column to allow several
          values.
        required: false
        schema:
          title: Where
          maxItems: 100
          type: array
          items:
            maxLength: 20000
            pattern: ^[^\x00]*$
            type: string
          description: Such as `status=counted` or `seconds>=2`. Repeat `=` on a column to allow several
            values.
      responses:
        '422':
          description: Bad input; `errors` names each field
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        default:
          description: Any other problem; `type` tells which
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '414':
          description: The address or the headers are too long
        '431':
          description: The address or the headers are too long
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Page_TidyRow_'
      deprecated: false
      security:
      - key: []
    post:
      tags:
      - responses
      summary: 'Import responses collected elsewhere: all of them or none. Safe to repeat.'
      operationId: import_responses
      parameters:
      - name: id
        in: path
        required: true
        schema:
          title: Id
          type: string
      - name: encoding
        in: query
        description: The encoding of a text file that has no byte-order mark, such as windows-1252.
        required: false
        schema:
          title: Encoding
          maxLength: 200
          minLength: 1
          pattern: ^[^\x00-\x1f]*$
          type: string
          description: The encoding of a text file that has no byte-order mark, such as windows-1252.
          default: utf-8
      - name: separator
        in: query
        description: What stands between the cells of a text file.
        required: false
        schema:
          title: Separator
          anyOf:
          - enum:
            - comma
            - semicolon
            - tab
            - pipe
            - space
            type: string
          - type: 'null'
          description: What stands between the cells of a text file.
      - name: sheet
        in: query
        description: The name of the workbook's sheet, or of the R file's object, that holds the table.
        required: false
        schema:
          title: Sheet
          anyOf:
          - maxLength: 200
            minLength: 1
            pattern: ^[^\x00-\x1f]*$
            type: string
          - type: 'null'
          description: The name of the workbook's sheet, or of the R file's object, that holds the table.
      - name: header_row
        in: query
        description: The row that names the columns; 0 if there is none.
        required: false
        schema:
          title: Header Row
          anyOf:
          - maximum: 1000000000
            minimum: 0.0
            type: integer
          - type: 'null'
          description: The row that names the columns; 0 if there is none.
      - name: skip_rows
        in: query
        description: Rows that are not data, such as totals, units or notes.
        required: false
        schema:
          title: Skip Rows
          type: array
          items:
            maximum: 1000000000
            minimum: 1.0
            type: integer
          description: Rows that are not data, such as totals, units or notes.
          default: []
      - name: keep_rows
        in: query
        description: Rows that are data, though they look like totals or notes.
        required: false
        schema:
          title: Keep Rows
          type: array
          items:
            maximum: 1000000000
            minimum: 1.0
            type: integer
          description: Rows that are data, though they look like totals or notes.
          default: []
      - name: where
        in: query
        description: COLUMN=VALUE keeps only the rows with this value, and COLUMN!=VALUE leaves them out.
        required: false
        schema:
          title: Where
          type: array
          items:
            maxLength: 200
            minLength: 1
            pattern: ^[^\x00-\x1f]*$
            type: string
          description: COLUMN=VALUE keeps only the rows with this value, and COLUMN!=VALUE leaves them
            out.
          default: []
      - name: decimal
        in: query
        description: The decimal mark; the other one then marks thousands.
        required: false
        schema:
          title: Decimal
          anyOf:
          - enum:
            - point
            - comma
            type: string
          - type: 'null'
          description: The decimal mark; the other one then marks thousands.
      - name: date_order
        in: query
        description: The order of day, month and year in dates such as 01/02/2024.
        required: false
        schema:
          title: Date Order
          anyOf:
          - enum:
            - dmy
            - mdy
            - ymd
            type: string
          - type: 'null'
          description: The order of day, month and year in dates such as 01/02/2024.
      - name: missing
        in: query
        description: Further cell values that mean missing, such as -999; COLUMN=VALUE for one column.
        required: false
        schema:
          title: Missing
          type: array
          items:
            maxLength: 200
            minLength: 1
            pattern: ^[^\x00-\x1f]*$
            type: string
          description: Further cell values that mean missing, such as -999; COLUMN=VALUE for one column.
          default: []
      - name: text_columns
        in: query
        description: Columns to keep as text, whatever they hold.
        required: false
        schema:
          title: Text Columns
          type: array
          items:
            maxLength: 200
            minLength: 1
            pattern: ^[^\x00-\x1f]*$
            type: string
          description: Columns to keep as text, whatever they hold.
          default: []
      - name: similar_labels
        in: query
        description: What to do with labels that differ only in letter case or a final full stop.
        required: false
        schema:
          title: Similar Labels
          anyOf:
          - enum:
            - merge
            - keep
            type: string
          - type: 'null'
          description: What to do with labels that differ only in letter case or a final full stop.
      - name: column
        in: query
        description: 'OURS=YOURS, for a column that the file names otherwise, such as choice=response_no.
          Several

          columns can name a lineup or an observer, and choice=Q* reads a column for each lineup.'
        required: false
        schema:
          title: Column
          type: array
          items:
            maxLength: 200
            minLength: 1
            pattern: ^[^\x00-\x1f]*$
            type: string
          description: 'OURS=YOURS, for a column that the file names otherwise, such as choice=response_no.
            Several

            columns can name a lineup or an observer, and choice=Q* reads a column for each lineup.'
          default: []
      - name: panels
        in: query
        description: The number of panels in every lineup, for a file with no such column.
        required: false
        schema:
          title: Panels
          anyOf:
          - maximum: 1000
            minimum: 2.0
            type: integer
          - type: 'null'
          description: The number of panels in every lineup, for a file with no such column.
      - name: repeats
        in: query
        description: 'What several rows of one observer and lineup mean: only the first counts, they are
          the picks

          of one answer, or all are answers.'
        required: false
        schema:
          title: Repeats
          anyOf:
          - enum:
            - first
            - picks
            - all
            type: string
          - type: 'null'
          description: 'What several rows of one observer and lineup mean: only the first counts, they
            are the picks

            of one answer, or all are answers.'
      - name: from_zero
        in: query
        description: Which columns count the panels from 0, as jsPsych's buttons do.
        required: false
        schema:
          title: From Zero
          anyOf:
          - enum:
            - choice
            - data_panel
            - both
            - neither
            type: string
          - type: 'null'
          description: Which columns count the panels from 0, as jsPsych's buttons do.
      - name: targets
        in: query
        description: 'Names for the panels in data_panel, in the order in which its cells list them, such
          as

          trend,cluster. A cell can also name its own: trend=5;cluster=12.'
        required: false
        schema:
          title: Targets
          anyOf:
          - maxLength: 200
            minLength: 1
            pattern: ^[^\x00-\x1f]*$
            type: string
          - type: 'null'
          description: 'Names for the panels in data_panel, in the order in which its cells list them,
            such as

            trend,cluster. A cell can also name its own: trend=5;cluster=12.'
      - name: lost_zeros
        in: query
        description: Whether the picks 3,1 were 3,10 until a spreadsheet took them for a number.
        required: false
        schema:
          title: Lost Zeros
          anyOf:
          - enum:
            - restore
            - none
            type: string
          - type: 'null'
          description: Whether the picks 3,1 were 3,10 until a spreadsheet took them for a number.
      requestBody:
        description: A table with the columns observer, lineup and choice. A form may add a table of `lineups`
        content:
          application/octet-stream:
            schema:
              type: string
              format: binary
          multipart/form-data:
            schema:
              required:
              - file
              type: object
              properties:
                file:
                  type: string
                  format: binary
                lineups:
                  type: string
                  format: binary
        required: true
      responses:
        '422':
          description: Bad input; `errors` names each field
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        default:
          description: Any other problem; `type` tells which
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '414':
          description: The address or the headers are too long
        '431':
          description: The address or the headers are too long
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ImportedResponses'
      deprecated: false
      security:
      - key: []
  /v1/experiments/{id}/responses/groups:
    get:
      tags:
      - responses
      summary: Count and sum the responses by any columns.
      operationId: group_responses
      parameters:
      - name: id
        in: path
        required: true
        schema:
          title: Id
          type: string
      - name: limit
        in: query
        required: false
        schema:
          title: Limit
          maximum: 1000
          minimum: 1.0
          type: integer
          default: 100
      - name: offset
        in: query
        required: false
        schema:
          title: Offset
          maximum: 1000000000
          minimum: 0.0
          type: integer
          default: 0
      - name: where
        in: query
        description: Such as `status=counted` or `seconds>=2`. Repeat `=` on a column to allow several
          values.
        required: false
        schema:
          title: Where
          maxItems: 100
          type: array
          items:
            maxLength: 20000
            pattern: ^[^\x00]*$
            type: string
          description: Such as `status=counted` or `seconds>=2`. Repeat `=` on a column to allow several
            values.
      - name: by
        in: query
        description: The columns to group by. With none, all rows are one group.
        required: false
        schema:
          title: By
          maxItems: 10
          type: array
          items:
            maxLength: 200
            minLength: 1
            pattern: ^[^\x00-\x1f]*$
            type: string
          description: The columns to group by. With none, all rows are one group.
      responses:
        '422':
          description: Bad input; `errors` names each field
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        default:
          description: Any other problem; `type` tells which
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '414':
          description: The address or the headers are too long
        '431':
          description: The address or the headers are too long
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Page_TidyRow_'
      deprecated: false
      security:
      - key: []
  /v1/experiments/{id}/responses.csv:
    get:
      tags:
      - responses
      summary: Download the responses as responses.csv.
      operationId: export_responses_csv
      parameters:
      - name: id
        in: path
        required: true
        schema:
          title: Id
          type: string
      - name: where
        in: query
        description: Such as `status=counted` or `seconds>=2`. Repeat `=` on a column to allow several
          values.
        required: false
        schema:
          title: Where
          maxItems: 100
          type: array
          items:
            maxLength: 20000
            pattern: ^[^\x00]*$
            type: string
          description: Such as `status=counted` or `seconds>=2`. Repeat `=` on a column to allow several
            values.
      responses:
        '422':
          description: Bad input; `errors` names each field
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        default:
          description: Any other problem; `type` tells which
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '414':
          description: The address or the headers are too long
        '431':
          description: The address or the headers are too long
        '200':
          description: The whole table, as it stood at one moment
          content:
            text/csv: {}
      deprecated: false
      security:
      - key: []
  /v1/experiments/{id}/responses.jsonl:
    get:
      tags:
      - responses
      summary: Download the responses as responses.jsonl.
      operationId: export_responses_jsonl
      parameters:
      - name: id
        in: path
        required: true
        schema:
          title: Id
          type: string
      - name: where
        in: query
        description: Such as `status=counted` or `seconds>=2`. Repeat `=` on a column to allow several
          values.
        required: false
        schema:
          title: Where
          maxItems: 100
          type: array
          items:
            maxLength: 20000
            pattern: ^[^\x00]*$
            type: string
          description: Such as `status=counted` or `seconds>=2`. Repeat `=` on a column to allow several
            values.
      responses:
        '422':
          description: Bad input; `errors` names each field
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        default:
          description: Any other problem; `type` tells which
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '414':
          description: The address or the headers are too long
        '431':
          description: The address or the headers are too long
        '200':
          description: The whole table, as it stood at one moment
          content:
            application/jsonl: {}
      deprecated: false
      security:
      - key: []
  /v1/experiments/{id}/responses.parquet:
    get:
      tags:
      - responses
      summary: Download the responses as responses.parquet.
      operationId: export_responses_parquet
      parameters:
      - name: id
        in: path
        required: true
        schema:
          title: Id
          type: string
      - name: where
        in: query
        description: Such as `status=counted` or `seconds>=2`. Repeat `=` on a column to allow several
          values.
        required: false
        schema:
          title: Where
          maxItems: 100
          type: array
          items:
            maxLength: 20000
            pattern: ^[^\x00]*$
            type: string
          description: Such as `status=counted` or `seconds>=2`. Repeat `=` on a column to allow several
            values.
      responses:
        '422':
          description: Bad input; `errors` names each field
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        default:
          description: Any other problem; `type` tells which
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '414':
          description: The address or the headers are too long
        '431':
          description: The address or the headers are too long
        '200':
          description: The whole table, as it stood at one moment
          content:
            application/vnd.apache.parquet: {}
      deprecated: false
      security:
      - key: []
  /v1/experiments/{id}/results/rows:
    get:
      tags:
      - results
      summary: List results, with the columns of results.csv.
      operationId: list_results
      parameters:
      - name: id
        in: path
        required: true
        schema:
          title: Id
          type: string
      - name: limit
        in: query
        required: false
        schema:
          title: Limit
          maximum: 1000
          minimum: 1.0
          type: integer
          default: 100
      - name: offset
        in: query
        required: false
        schema:
          title: Offset
          maximum: 1000000000
          minimum: 0.0
          type: integer
          default: 0
      - name: where
        in: query
        description: Such as `status=counted` or `seconds>=2`. Repeat `=` on a column to allow several
          values.
        required: false
        schema:
          title: Where
          maxItems: 100
          type: array
          items:
            maxLength: 20000
            pattern: ^[^\x00]*$
            type: string
          description: Such as `status=counted` or `seconds>=2`. Repeat `=` on a column to allow several
            values.
      responses:
        '422':
          description: Bad input; `errors` names each field
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        default:
          description: Any other problem; `type` tells which
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '414':
          description: The address or the headers are too long
        '431':
          description: The address or the headers are too long
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Page_TidyRow_'
      deprecated: false
      security:
      - key: []
  /v1/experiments/{id}/results/groups:
    get:
      tags:
      - results
      summary: Count and sum the results by any columns.
      operationId: group_results
      parameters:
      - name: id
        in: path
        required: true
        schema:
          title: Id
          type: string
      - name: limit
        in: query
        required: false
        schema:
          title: Limit
          maximum: 1000
          minimum: 1.0
          type: integer
          default: 100
      - name: offset
        in: query
        required: false
        schema:
          title: Offset
          maximum: 1000000000
          minimum: 0.0
          type: integer
          default: 0
      - name: where
        in: query
        description: Such as `status=counted` or `seconds>=2`. Repeat `=` on a column to allow several
          values.
        required: false
        schema:
          title: Where
          maxItems: 100
          type: array
          items:
            maxLength: 20000
            pattern: ^[^\x00]*$
            type: string
          description: Such as `status=counted` or `seconds>=2`. Repeat `=` on a column to allow several
            values.
      - name: by
        in: query
        description: The columns to group by. With none, all rows are one group.
        required: false
        schema:
          title: By
          maxItems: 10
          type: array
          items:
            maxLength: 200
            minLength: 1
            pattern: ^[^\x00-\x1f]*$
            type: string
          description: The columns to group by. With none, all rows are one group.
      responses:
        '422':
          description: Bad input; `errors` names each field
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        default:
          description: Any other problem; `type` tells which
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '414':
          description: The address or the headers are too long
        '431':
          description: The address or the headers are too long
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Page_TidyRow_'
      deprecated: false
      security:
      - key: []
  /v1/experiments/{id}/results.csv:
    get:
      tags:
      - results
      summary: Download the results as results.csv.
      operationId: export_results_csv
      parameters:
      - name: id
        in: path
        required: true
        schema:
          title: Id
          type: string
      - name: where
        in: query
        description: Such as `status=counted` or `seconds>=2`. Repeat `=` on a column to allow several
          values.
        required: false
        schema:
          title: Where
          maxItems: 100
          type: array
          items:
            maxLength: 20000
            pattern: ^[^\x00]*$
            type: string
          description: Such as `status=counted` or `seconds>=2`. Repeat `=` on a column to allow several
            values.
      responses:
        '422':
          description: Bad input; `errors` names each field
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        default:
          description: Any other problem; `type` tells which
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '414':
          description: The address or the headers are too long
        '431':
          description: The address or the headers are too long
        '200':
          description: The whole table, as it stood at one moment
          content:
            text/csv: {}
      deprecated: false
      security:
      - key: []
  /v1/experiments/{id}/results.jsonl:
    get:
      tags:
      - results
      summary: Download the results as results.jsonl.
      operationId: export_results_jsonl
      parameters:
      - name: id
        in: path
        required: true
        schema:
          title: Id
          type: string
      - name: where
        in: query
        description: Such as `status=counted` or `seconds>=2`. Repeat `=` on a column to allow several
          values.
        required: false
        schema:
          title: Where
          maxItems: 100
          type: array
          items:
            maxLength: 20000
            pattern: ^[^\x00]*$
            type: string
          description: Such as `status=counted` or `seconds>=2`. Repeat `=` on a column to allow several
            values.
      responses:
        '422':
          description: Bad input; `errors` names each field
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        default:
          description: Any other problem; `type` tells which
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '414':
          description: The address or the headers are too long
        '431':
          description: The address or the headers are too long
        '200':
          description: The whole table, as it stood at one moment
          content:
            application/jsonl: {}
      deprecated: false
      security:
      - key: []
  /v1/experiments/{id}/results.parquet:
    get:
      tags:
      - results
      summary: Download the results as results.parquet.
      operationId: export_results_parquet
      parameters:
      - name: id
        in: path
        required: true
        schema:
          title: Id
          type: string
      - name: where
        in: query
        description: Such as `status=counted` or `seconds>=2`. Repeat `=` on a column to allow several
          values.
        required: false
        schema:
          title: Where
          maxItems: 100
          type: array
          items:
            maxLength: 20000
            pattern: ^[^\x00]*$
            type: string
          description: Such as `status=counted` or `seconds>=2`. Repeat `=` on a column to allow several
            values.
      responses:
        '422':
          description: Bad input; `errors` names each field
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        default:
          description: Any other problem; `type` tells which
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '414':
          description: The address or the headers are too long
        '431':
          description: The address or the headers are too long
        '200':
          description: The whole table, as it stood at one moment
          content:
            application/vnd.apache.parquet: {}
      deprecated: false
      security:
      - key: []
  /v1/experiments/{id}/results:
    get:
      tags:
      - results
      summary: Each lineup's p-values and verdict.
      operationId: get_results
      parameters:
      - name: id
        in: path
        required: true
        schema:
          title: Id
          type: string
      responses:
        '422':
          description: Bad input; `errors` names each field
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        default:
          description: Any other problem; `type` tells which
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '414':
          description: The address or the headers are too long
        '431':
          description: The address or the headers are too long
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Results'
      deprecated: false
      security:
      - key: []
  /v1/experiments/{id}/models:
    get:
      tags:
      - results
      summary: The comparison, power, skill, detection rates, times, reasons, flags and exclusions.
      operationId: get_models
      parameters:
      - name: id
        in: path
        required: true
        schema:
          title: Id
          type: string
      - name: wait
        in: query
        description: How many seconds to wait for a new fit, if there are new responses.
        required: false
        schema:
          title: Wait
          maximum: 60
          minimum: 0.0
          type: number
          description: How many seconds to wait for a new fit, if there are new responses.
          default: 20
      responses:
        '422':
          description: Bad input; `errors` names each field
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        default:
          description: Any other problem; `type` tells which
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '414':
          description: The address or the headers are too long
        '431':
          description: The address or the headers are too long
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/FittedModels'
      deprecated: false
      security:
      - key: []
  /v1/experiments/{id}/comparison:
    get:
      tags:
      - results
      summary: Odds ratios and time ratios between the levels of a factor, from mixed models.
      operationId: get_comparison
      parameters:
      - name: id
        in: path
        required: true
        schema:
          title: Id
          type: string
      - name: wait
        in: query
        description: How many seconds to wait for a new fit, if there are new responses.
        required: false
        schema:
          title: Wait
          maximum: 60
          minimum: 0.0
          type: number
          description: How many seconds to wait for a new fit, if there are new responses.
          default: 20
      - name: compare
        in: query
        description: The factor whose levels are compared. By default `design`, or else `arm`.
        required: false
        schema:
          title: Compare
          anyOf:
          - maxLength: 200
            minLength: 1
            pattern: ^[^\x00-\x1f]*$
            type: string
          - type: 'null'
          description: The factor whose levels are compared. By default `design`, or else `arm`.
      - name: within
        in: query
        description: Compare them within each level of this factor. By default, one that they interact
          with.
        required: false
        schema:
          title: Within
          anyOf:
          - maxLength: 200
            minLength: 1
            pattern: ^[^\x00-\x1f]*$
            type: string
          - type: 'null'
          description: Compare them within each level of this factor. By default, one that they interact
            with.
      - name: baseline
        in: query
        description: The level that the others are set against. By default the first in sorted order.
        required: false
        schema:
          title: Baseline
          anyOf:
          - maxLength: 200
            minLength: 1
            pattern: ^[^\x00-\x1f]*$
            type: string
          - type: 'null'
          description: The level that the others are set against. By default the first in sorted order.
      - name: adjust_for
        in: query
        description: A factor to adjust for, or `none`. By default all the others.
        required: false
        schema:
          title: Adjust For
          maxLength: 10
          type: array
          items:
            maxLength: 200
            minLength: 1
            pattern: ^[^\x00-\x1f]*$
            type: string
          description: A factor to adjust for, or `none`. By default all the others.
          default: []
      responses:
        '422':
          description: Bad input; `errors` names each field
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        default:
          description: Any other problem; `type` tells which
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '414':
          description: The address or the headers are too long
        '431':
          description: The address or the headers are too long
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/FittedComparison'
      deprecated: false
      security:
      - key: []
  /v1/experiments/{id}/detection-rates:
    get:
      tags:
      - results
      summary: Detection rates by one factor or several, with intervals that resample observers.
      operationId: get_detection_rates
      parameters:
      - name: id
        in: path
        required: true
        schema:
          title: Id
          type: string
      - name: wait
        in: query
        description: How many seconds to wait for a new fit, if there are new responses.
        required: false
        schema:
          title: Wait
          maximum: 60
          minimum: 0.0
          type: number
          description: How many seconds to wait for a new fit, if there are new responses.
          default: 20
      - name: by
        in: query
        description: A factor, or `lineup`. Repeat it for each combination of several factors' levels.
        required: false
        schema:
          title: By
          maxItems: 10
          minItems: 1
          type: array
          items:
            maxLength: 200
            minLength: 1
            pattern: ^[^\x00-\x1f]*$
            type: string
          description: A factor, or `lineup`. Repeat it for each combination of several factors' levels.
          default:
          - lineup
      responses:
        '422':
          description: Bad input; `errors` names each field
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        default:
          description: Any other problem; `type` tells which
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '414':
          description: The address or the headers are too long
        '431':
          description: The address or the headers are too long
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/DetectionRates'
      deprecated: false
      security:
      - key: []
  /v1/experiments/{id}/deliveries:
    get:
      tags:
      - webhooks
      summary: List the events for the experiment's webhooks, newest first.
      operationId: list_deliveries
      parameters:
      - name: id
        in: path
        required: true
        schema:
          title: Id
          type: string
      - name: limit
        in: query
        required: false
        schema:
          title: Limit
          maximum: 1000
          minimum: 1.0
          type: integer
          default: 100
      - name: offset
        in: query
        required: false
        schema:
          title: Offset
          maximum: 1000000000
          minimum: 0.0
          type: integer
          default: 0
      responses:
        '422':
          description: Bad input; `errors` names each field
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        default:
          description: Any other problem; `type` tells which
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '414':
          description: The address or the headers are too long
        '431':
          description: The address or the headers are too long
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Page_Delivery_'
      deprecated: false
      security:
      - key: []
  /v1/experiments/{id}/deliveries/{delivery}/resend:
    post:
      tags:
      - webhooks
      summary: Send an event again, with the same `webhook-id`. It revives a webhook that was gone.
      operationId: resend_delivery
      parameters:
      - name: id
        in: path
        required: true
        schema:
          title: Id
          type: string
      - name: delivery
        in: path
        required: true
        schema:
          title: Delivery
          type: string
          format: uuid
      responses:
        '422':
          description: Bad input; `errors` names each field
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        default:
          description: Any other problem; `type` tells which
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '414':
          description: The address or the headers are too long
        '431':
          description: The address or the headers are too long
        '202':
          description: Accepted
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Delivery'
      deprecated: false
      security:
      - key: []
  /v1/studies/{code}/observers:
    post:
      tags:
      - observers
      summary: Begin a study, or resume it.
      operationId: arrive
      parameters:
      - name: code
        in: path
        required: true
        schema:
          title: Code
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/Arrival'
            example: *id001
          application/x-www-form-urlencoded:
            schema:
              $ref: '#/components/schemas/Arrival'
        required: true
      responses:
        '422':
          description: Bad input; `errors` names each field
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        default:
          description: Any other problem; `type` tells which
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '414':
          description: The address or the headers are too long
        '431':
          description: The address or the headers are too long
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ObserverReply'
      deprecated: false
  /v1/studies/{code}/resume:
    post:
      tags:
      - observers
      summary: Resume a study, or learn whether one could begin it. Nothing is stored of a newcomer.
      operationId: resume
      parameters:
      - name: code
        in: path
        required: true
        schema:
          title: Code
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/Identity'
            example: *id001
          application/x-www-form-urlencoded:
            schema:
              $ref: '#/components/schemas/Identity'
        required: true
      responses:
        '422':
          description: Bad input; `errors` names each field
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        default:
          description: Any other problem; `type` tells which
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '414':
          description: The address or the headers are too long
        '431':
          description: The address or the headers are too long
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Resumption'
      deprecated: false
  /v1/trials/{id}/response:
    post:
      tags:
      - observers
      summary: Store an answer, and get the next trial. Safe to repeat.
      operationId: respond
      parameters:
      - name: id
        in: path
        required: true
        schema:
          title: Id
          type: string
          format: uuid
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/Answer'
            example:
              choice:
              - 7
              response_ms: 8200
              reason: It has the steepest trend.
          application/x-www-form-urlencoded:
            schema:
              $ref: '#/components/schemas/Answer'
        required: true
      responses:
        '422':
          description: Bad input; `errors` names each field
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        default:
          description: Any other problem; `type` tells which
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '414':
          description: The address or the headers are too long
        '431':
          description: The address or the headers are too long
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ObserverReply'
      deprecated: false
      security:
      - token: []
      - {}
  /images/{address}.png:
    get:
      tags:
      - observers
      summary: A trial's image.
      operationId: get_image
      parameters:
      - name: address
        in: path
        required: true
        schema:
          title: Address
          type: string
      responses:
        '422':
          description: Bad input; `errors` names each field
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        default:
          description: Any other problem; `type` tells which
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '414':
          description: The address or the headers are too long
        '431':
          description: The address or the headers are too long
        '200':
          description: An image that never changes
          content:
            image/png: {}
      deprecated: false
components:
  schemas:
    Dataset:
      title: Dataset
      required:
      - rows
      - columns
      - source
      - notes
      - id
      - created_at
      type: object
      properties:
        rows:
          title: Rows
          type: integer
        columns:
          title: Columns
          type: array
          items:
            $ref: '#/components/schemas/ColumnSummary'
        source:
          $ref: '#/components/schemas/TableSource'
        notes:
          title: Notes
          type: array
          items:
            type: string
        id:
          title: Id
          type: string
        created_at:
          title: Created At
          type: string
          format: date-time
    ColumnSummary:
      title: ColumnSummary
      required:
      - name
      - type
      - missing
      type: object
      properties:
        name:
          title: Name
          type: string
        type:
          title: Type
          enum:
          - number
          - date
          - text
          - empty
          type: string
        missing:
          title: Missing
          type: integer
        mean:
          title: Mean
          anyOf:
          - type: number
          - type: 'null'
        question:
          title: Question
          anyOf:
          - type: string
          - type: 'null'
          description: What must be settled before a lineup can use the column. Until then it is text.
    TableSource:
      title: TableSource
      required:
      - format
      type: object
      properties:
        format:
          title: Format
          enum:
          - csv
          - xlsx
          - xls
          - ods
          - parquet
          - json
          - spss
          - stata
          - r
          type: string
        encoding:
          title: Encoding
          anyOf:
          - type: string
          - type: 'null'
        separator:
          title: Separator
          anyOf:
          - enum:
            - comma
            - semicolon
            - tab
            - pipe
            - space
            type: string
          - type: 'null'
        sheet:
          title: Sheet
          anyOf:
          - type: string
          - type: 'null'
        header_row:
          title: Header Row
          anyOf:
          - type: integer
          - type: 'null'
      additionalProperties: false
    Page_Dataset_:
      title: Page[Dataset]
      required:
      - items
      - total
      - next_offset
      type: object
      properties:
        items:
          title: Items
          type: array
          items:
            $ref: '#/components/schemas/Dataset'
        total:
          title: Total
          type: integer
        next_offset:
          title: Next Offset
          anyOf:
          - type: integer
          - type: 'null'
    NotedExperiment:
      title: NotedExperiment
      required:
      - id
      - title
      - state
      - error
      - simulated
      - study_code
      - preview_code
      - evaluations_per_lineup
      - observers_needed
      - created_at
      - software
      - has_webhooks
      - platform
      - progress
      - notes
      - study_url
      - preview_url
      type: object
      properties:
        id:
          title: Id
          type: string
        title:
          title: Title
          type: string
        state:
          title: State
          enum:
          - rendering
          - open
          - paused
          - closed
          - failed
          type: string
        error:
          title: Error
          anyOf:
          - type: string
          - type: 'null'
        simulated:
          title: Simulated
          type: boolean
        study_code:
          title: Study Code
          type: string
        preview_code:
          title: Preview Code
          type: string
        evaluations_per_lineup:
          title: Evaluations Per Lineup
          type: integer
        observers_needed:
          title: Observers Needed
          type: integer
        created_at:
          title: Created At
          type: string
          format: date-time
        software:
          title: Software
          anyOf:
          - type: object
            additionalProperties:
              type: string
          - type: 'null'
        has_webhooks:
          title: Has Webhooks
          type: boolean
        platform:
          title: Platform
          type: string
        progress:
          $ref: '#/components/schemas/Progress'
        notes:
          title: Notes
          type: array
          items:
            type: string
          description: What was left out in reading, and which lineups may be unable to reach the level.
        study_url:
          title: Study Url
          type: string
          readOnly: true
        preview_url:
          title: Preview Url
          type: string
          description: The study as observers see it; nothing answered here counts.
          readOnly: true
    Progress:
      title: Progress
      required:
      - lineups
      - rendered
      - judged
      - final
      - evaluations
      - evaluations_wanted
      - observers
      - observers_finished
      type: object
      properties:
        lineups:
          title: Lineups
          type: integer
        rendered:
          title: Rendered
          type: integer
        judged:
          title: Judged
          type: integer
        final:
          title: Final
          type: integer
        evaluations:
          title: Evaluations
          type: integer
        evaluations_wanted:
          title: Evaluations Wanted
          type: integer
        observers:
          title: Observers
          type: integer
        observers_finished:
          title: Observers Finished
          type: integer
    Definition:
      title: Definition
      required:
      - lineups
      type: object
      properties:
        title:
          title: Title
          maxLength: 200
          minLength: 1
          pattern: ^[^\x00-\x1f]*$
          type: string
          default: Lineup study
        question:
          title: Question
          maxLength: 20000
          pattern: ^[^\x00]*$
          type: string
          default: Which plot is the most different from the others?
        evaluations_per_lineup:
          title: Evaluations Per Lineup
          maximum: 1000000
          minimum: 1.0
          type: integer
          description: 'K: a lineup is final once this many responses count; with `all`, when the study
            closes.'
          default: 20
        lineups_per_observer:
          title: Lineups Per Observer
          maximum: 1000
          minimum: 1.0
          type: integer
          description: At most; checks included, practice not.
          default: 10
        checks_per_observer:
          title: Checks Per Observer
          anyOf:
          - maximum: 1000
            minimum: 0.0
            type: integer
          - type: 'null'
          description: By default every check lineup.
        practice_pass_mark:
          title: Practice Pass Mark
          maximum: 1000
          minimum: 0.0
          type: integer
          description: How many practice lineups an observer must get right to go on.
          default: 0
        picks:
          $ref: '#/components/schemas/Picks'
          default:
            min: 1
            max: 1
        balance:
          title: Balance
          maxItems: 10
          type: array
          items:
            maxLength: 200
            minLength: 1
            pattern: ^[^\x00-\x1f]*$
            type: string
          description: Factors whose levels each observer sees equally often.
        blocks:
          title: Blocks
          maxItems: 10
          type: array
          items:
            maxLength: 200
            minLength: 1
            pattern: ^[^\x00-\x1f]*$
            type: string
          description: Each observer gets exactly one lineup from each combination of these factors' levels.
        together:
          title: Together
          maxItems: 10
          type: array
          items:
            maxLength: 200
            minLength: 1
            pattern: ^[^\x00-\x1f]*$
            type: string
          description: Lineups that agree in these factors go to the same observer, and count as one in
            a block.
        arms:
          title: Arms
          maxProperties: 50
          type: object
          description: Groups of observers by name, kept equal in size.
        repeat_data:
          title: Repeat Data
          type: boolean
          description: Let one observer see several lineups that share a data key and their nulls.
          default: false
        exclude:
          $ref: '#/components/schemas/Exclusion'
          default:
            max_failed_checks: null
            min_median_seconds: null
        idle_minutes:
          title: Idle Minutes
          maximum: 10080
          exclusiveMinimum: 0.0
          type: number
          description: After this long on one trial an observer has dropped out, and their places reopen.
          default: 10
        simulated:
          title: Simulated
          type: boolean
          description: 'The observers are simulated: results, exports and the report say so.'
          default: false
        machine_observer:
          title: Machine Observer
          type: boolean
          description: Have the server judge each test lineup too. That never changes the crowd's verdict.
          default: true
        analysis:
          $ref: '#/components/schemas/AnalysisSettings'
          default:
            method: null
            level: null
            alpha: null
            stop_at_lead: null
        page:
          $ref: '#/components/schemas/Page'
          default:
            language: en
            consent: null
            questions: []
            instructions: 'You will see grids of numbered plots. For each grid, read the question above
              it, and pick the plot that answers it best.


              You need no knowledge of statistics. Some grids are hard: if you are unsure, go with your
              best guess.'
            confidence: []
            reasons: []
            debrief: ''
            min_window:
              height: 0
              width: 0
            texts:
              accept_first: This is a preview. Accept the task to begin.
              agree: I agree to take part
              already_took_part: You have already taken part in this study.
              answer: 'The plot that differs: {panels}'
              bad_link: This link is incomplete or has expired. Open it again where you found it.
              code: Your completion code
              completed: Thank you. All your answers are saved.
              confidence: How certain are you?
              confidence_missing: Please say how certain you are.
              consent_title: Consent
              decline: I do not agree
              enlarge: Enlarge
              error: Something went wrong. Your earlier answers are saved.
              example_title: Example
              failed_practice: Thank you for trying. The study ends here, after the practice.
              give_back: Please return this task on the site that sent you here.
              instructions_title: Instructions
              keyboard: 'Keyboard: arrows or a number to move, Space to pick, Enter to submit.'
              leave: Finish and return
              lineup: A grid of {count} numbered plots
              loading: Loading…
              next: Continue
              next_person: Next participant
              no_consent: You chose not to take part. Nothing about you has been stored.
              no_script: This study needs JavaScript.
              not_open: This study is not open just now. Please try again later.
              optional: (optional)
              other: Other
              other_reason: Your reason
              panel: Plot {number}
              pass_mark: You begin with practice, and need to get {count} right to go on.
              pick_between: Pick {min} to {max} plots.
              pick_exactly: Pick {count} plots.
              pick_none: None of them
              pick_one: Pick one plot.
              pick_up_to: Pick up to {max}.
              picked: 'Your choice: {panels}'
              preview: Preview. Nothing that you answer here counts.
              progress: '{number} of {total}'
              questions_title: About you
              reasons: What made it stand out?
              reasons_missing: Please give a reason.
              retrying: Waiting for the connection. Please keep this page open.
              right: That is right.
              shrink: Show all
              skip: Go on without this part
              small_screen: This study needs a window of at least {width} × {height} pixels. Enlarge yours,
                or open the link on a larger screen.
              start: Start
              study_full: This study needs no more participants. Thank you for your interest.
              submit: Submit
              try_again: Try again
        platform:
          $ref: '#/components/schemas/Platform'
          default:
            type: link
            id_parameters: []
            keep_parameters: []
            outcomes: {}
            origins: []
            shared_computer: false
            secret: null
            ids: null
            verify_token: false
            workspace_id: null
            recruitment: null
        seed:
          title: Seed
          anyOf:
          - exclusiveMaximum: 9007199254740992.0
            minimum: 0.0
            type: integer
          - type: 'null'
          description: Reproduces every image, so it tells where the data panels are. By default a secret
            one.
        lineups:
          title: Lineups
          maxItems: 20000
          minItems: 1
          type: array
          items:
            oneOf:
            - $ref: '#/components/schemas/ImageLineup'
            - $ref: '#/components/schemas/PanelDataLineup'
            - $ref: '#/components/schemas/PanelImagesLineup'
            - $ref: '#/components/schemas/SimulatedLineup'
            - $ref: '#/components/schemas/GeneratedLineup'
        allocation:
          title: Allocation
          anyOf:
          - maxItems: 20000
            minItems: 1
            type: array
            items:
              maxItems: 1000
              minItems: 1
              type: array
              items:
                maxLength: 200
                minLength: 1
                pattern: ^[^\x00-\x1f]*$
                type: string
          - type: 'null'
          description: 'Your own design: each row names the lineups that one observer sees, in order.'
        webhooks:
          title: Webhooks
          maxItems: 10
          type: array
          items:
            $ref: '#/components/schemas/Webhook'
          description: Addresses to tell when an observer, a lineup or the experiment has finished.
      additionalProperties: false
    AnalysisSettings:
      title: AnalysisSettings
      type: object
      properties:
        method:
          title: Method
          anyOf:
          - enum:
            - majumder
            - rank
            - beta_binomial
            - scenario3
            - worst_case
            - guarded
            type: string
          - type: 'null'
          description: Which p-value is the verdict. By default `guarded`, or the one that the design
            calls for.
        level:
          title: Level
          anyOf:
          - exclusiveMaximum: 1.0
            exclusiveMinimum: 0.0
            type: number
          - type: 'null'
          description: By default 0.05.
        alpha:
          title: Alpha
          anyOf:
          - maximum: 1000000000
            minimum: 1.0e-09
            type: number
          - type: 'null'
          description: Fixes the beta-binomial's α, which is otherwise estimated from the other lineups.
        stop_at_lead:
          title: Stop At Lead
          anyOf:
          - maximum: 1000
            minimum: 1.0
            type: integer
          - type: 'null'
          description: Finish a lineup as soon as any panel leads all others by this many picks.
      additionalProperties: false
    Arima:
      title: Arima
      required:
      - type
      - column
      type: object
      properties:
        type:
          title: Type
          type: string
          const: arima
        column:
          title: Column
          maxLength: 200
          minLength: 1
          pattern: ^[^\x00-\x1f]*$
          type: string
        order:
          title: Order
          anyOf:
          - maxItems: 3
            minItems: 3
            type: array
            prefixItems:
            - maximum: 12
              minimum: 0.0
              type: integer
            - maximum: 2
              minimum: 0.0
              type: integer
            - maximum: 12
              minimum: 0.0
              type: integer
          - type: 'null'
          description: '[p, d, q]. By default d is chosen by KPSS tests, and p and q by AICc.'
        time:
          title: Time
          anyOf:
          - maxLength: 200
            minLength: 1
            pattern: ^[^\x00-\x1f]*$
            type: string
          - type: 'null'
          description: The column of times, which are evenly spaced but for gaps. By default each row
            is a step.
        log:
          title: Log
          type: boolean
          description: Model the series' logarithm.
          default: false
      additionalProperties: false
    Arm:
      title: Arm
      type: object
      properties:
        factors:
          title: Factors
          type: object
          description: The arm is not shown a lineup that has another level of any of these.
        instructions:
          title: Instructions
          maxLength: 20000
          pattern: ^[^\x00]*$
          type: string
          description: Markdown, which follows the instructions for everyone.
          default: ''
      additionalProperties: false
      description: A group of observers. Each observer is in one.
    Bar:
      title: Bar
      required:
      - type
      - x
      type: object
      properties:
        color:
          title: Color
          anyOf:
          - maxLength: 200
            minLength: 1
            pattern: ^[^\x00-\x1f]*$
            type: string
          - type: 'null'
          description: A column whose groups each get a colour. It may be spelled `colour`.
        type:
          title: Type
          type: string
          const: bar
        x:
          title: X
          maxLength: 200
          minLength: 1
          pattern: ^[^\x00-\x1f]*$
          type: string
        y:
          title: Y
          anyOf:
          - maxLength: 200
            minLength: 1
            pattern: ^[^\x00-\x1f]*$
            type: string
          - type: 'null'
          description: The column to average; by default rows are counted.
        position:
          title: Position
          enum:
          - dodge
          - stack
          - fill
          type: string
          description: Colours go side by side, or on top of each other as counts, or as shares of their
            bar.
          default: dodge
      additionalProperties: false
      description: 'A bar for each category: its number of rows, or a column''s mean.'
    Bin2d:
      title: Bin2d
      required:
      - type
      type: object
      properties:
        type:
          title: Type
          type: string
          const: bin2d
        x:
          title: X
          maxLength: 200
          minLength: 1
          pattern: ^[^\x00-\x1f]*$
          type: string
          description: By default a model's fitted values.
          default: .fitted
        y:
          title: Y
          maxLength: 200
          minLength: 1
          pattern: ^[^\x00-\x1f]*$
          type: string
          description: By default a model's residuals.
          default: .resid
        bins:
          title: Bins
          anyOf:
          - maximum: 200
            minimum: 2.0
            type: integer
          - type: 'null'
          description: Along each side. By default about 1.5·∛rows, from 10 to 60.
        log_x:
          title: Log X
          type: boolean
          default: false
        log_y:
          title: Log Y
          type: boolean
          default: false
      additionalProperties: false
      description: 'Counts in a grid: the darker a cell, the more rows, on a log scale.'
    BinnedResidual:
      title: BinnedResidual
      required:
      - type
      type: object
      properties:
        type:
          title: Type
          type: string
          const: binned_residual
        x:
          title: X
          maxLength: 200
          minLength: 1
          pattern: ^[^\x00-\x1f]*$
          type: string
          description: By default the fitted values.
          default: .fitted
        y:
          title: Y
          maxLength: 200
          minLength: 1
          pattern: ^[^\x00-\x1f]*$
          type: string
          description: By default the residuals.
          default: .resid
        bins:
          title: Bins
          anyOf:
          - maximum: 200
            minimum: 2.0
            type: integer
          - type: 'null'
          description: By default √rows, up to 40.
        log_x:
          title: Log X
          type: boolean
          default: false
      additionalProperties: false
      description: The mean residual in bins of equally many rows, and two standard errors about zero.
    Box:
      title: Box
      required:
      - type
      type: object
      properties:
        color:
          title: Color
          anyOf:
          - maxLength: 200
            minLength: 1
            pattern: ^[^\x00-\x1f]*$
            type: string
          - type: 'null'
          description: A column whose groups each get a colour. It may be spelled `colour`.
        x:
          title: X
          anyOf:
          - maxLength: 200
            minLength: 1
            pattern: ^[^\x00-\x1f]*$
            type: string
          - type: 'null'
          description: The column of groups, text or numbers; by default all rows are one group.
        y:
          title: Y
          maxLength: 200
          minLength: 1
          pattern: ^[^\x00-\x1f]*$
          type: string
          description: By default a model's residuals.
          default: .resid
        log_y:
          title: Log Y
          type: boolean
          default: false
        type:
          title: Type
          type: string
          const: box
      additionalProperties: false
      description: A box plot of `y` for each group in `x`. Whiskers reach 1.5 times the box's height.
    Canvas:
      title: Canvas
      type: object
      properties:
        width:
          title: Width
          maximum: 6000
          minimum: 300.0
          type: integer
          description: In CSS pixels.
          default: 1000
        height:
          title: Height
          anyOf:
          - maximum: 6000
            minimum: 300.0
            type: integer
          - type: 'null'
          description: By default, what makes the panels square.
        pixel_ratio:
          title: Pixel Ratio
          maximum: 4
          minimum: 1.0
          type: number
          description: 'Image pixels to a CSS pixel: 2 for dense screens, 3 for print.'
          default: 1
        axes:
          title: Axes
          type: boolean
          description: Show ticks and column names. Context can bias observers, so it is off by default.
          default: false
        legend:
          title: Legend
          type: boolean
          description: Show which colour or shape is which group.
          default: false
      additionalProperties: false
      description: The size of a lineup's image, and what surrounds its panels.
    Consent:
      title: Consent
      required:
      - text
      type: object
      properties:
        text:
          title: Text
          maxLength: 20000
          minLength: 1
          pattern: ^[^\x00]*$
          type: string
          description: Markdown.
        version:
          title: Version
          anyOf:
          - maxLength: 200
            minLength: 1
            pattern: ^[^\x00-\x1f]*$
            type: string
          - type: 'null'
          description: Stored with each observer who agrees. By default a digest of the text.
      additionalProperties: false
    Density:
      title: Density
      required:
      - type
      type: object
      properties:
        color:
          title: Color
          anyOf:
          - maxLength: 200
            minLength: 1
            pattern: ^[^\x00-\x1f]*$
            type: string
          - type: 'null'
          description: A column whose groups each get a colour. It may be spelled `colour`.
        type:
          title: Type
          type: string
          const: density
        x:
          title: X
          maxLength: 200
          minLength: 1
          pattern: ^[^\x00-\x1f]*$
          type: string
          description: By default a model's residuals.
          default: .resid
        adjust:
          title: Adjust
          maximum: 20
          minimum: 0.05
          type: number
          description: Multiplies the bandwidth.
          default: 1
        log_x:
          title: Log X
          type: boolean
          default: false
      additionalProperties: false
      description: A kernel density estimate of a column, for each colour.
    Dist:
      title: Dist
      required:
      - type
      - column
      type: object
      properties:
        type:
          title: Type
          type: string
          const: dist
        column:
          title: Column
          maxLength: 200
          minLength: 1
          pattern: ^[^\x00-\x1f]*$
          type: string
        family:
          title: Family
          enum:
          - beta
          - binomial
          - cauchy
          - chi-squared
          - exponential
          - f
          - gamma
          - geometric
          - logistic
          - lognormal
          - negative binomial
          - normal
          - poisson
          - t
          - uniform
          - weibull
          type: string
          default: normal
        params:
          title: Params
          maxProperties: 3
          type: object
          description: Named as in R. Those left out are fitted.
      additionalProperties: false
    Draws:
      title: Draws
      required:
      - type
      - column
      - dataset
      type: object
      properties:
        type:
          title: Type
          type: string
          const: draws
        column:
          title: Column
          maxLength: 200
          minLength: 1
          pattern: ^[^\x00-\x1f]*$
          type: string
          description: The column of the data that the draws replicate.
        dataset:
          title: Dataset
          maxLength: 200
          minLength: 1
          pattern: ^[^\x00-\x1f]*$
          type: string
          description: The table of draws.
        draw:
          title: Draw
          anyOf:
          - maxLength: 200
            minLength: 1
            pattern: ^[^\x00-\x1f]*$
            type: string
          - type: array
            items:
              maxLength: 200
              minLength: 1
              pattern: ^[^\x00-\x1f]*$
              type: string
          - type: 'null'
          description: 'Of a long table: the column, or columns, that tell the draws apart.'
        value:
          title: Value
          anyOf:
          - maxLength: 200
            minLength: 1
            pattern: ^[^\x00-\x1f]*$
            type: string
          - type: 'null'
          description: 'Of a long table: the drawn values. By default it has the name of `column`.'
        observation:
          title: Observation
          anyOf:
          - maxLength: 200
            minLength: 1
            pattern: ^[^\x00-\x1f]*$
            type: string
          - type: 'null'
          description: 'Of a long table: numbers the data''s rows. By default each draw lists them in
            order.'
        prefix:
          title: Prefix
          anyOf:
          - maxLength: 200
            minLength: 1
            pattern: ^[^\x00-\x1f]*$
            type: string
          - type: 'null'
          description: 'Of a wide table: use only the columns whose names start so, such as y_rep.'
        draws_in:
          title: Draws In
          anyOf:
          - enum:
            - rows
            - columns
            type: string
          - type: 'null'
          description: Of a wide table. Needed only where it is square.
      additionalProperties: false
    Ecdf:
      title: Ecdf
      required:
      - type
      type: object
      properties:
        color:
          title: Color
          anyOf:
          - maxLength: 200
            minLength: 1
            pattern: ^[^\x00-\x1f]*$
            type: string
          - type: 'null'
          description: A column whose groups each get a colour. It may be spelled `colour`.
        type:
          title: Type
          type: string
          const: ecdf
        x:
          title: X
          maxLength: 200
          minLength: 1
          pattern: ^[^\x00-\x1f]*$
          type: string
          description: By default a model's residuals.
          default: .resid
        log_x:
          title: Log X
          type: boolean
          default: false
      additionalProperties: false
      description: The share of a column's values at or below each x, for each colour.
    Ending:
      title: Ending
      type: object
      properties:
        code:
          title: Code
          anyOf:
          - maxLength: 200
            minLength: 1
            pattern: ^[^\x00-\x1f]*$
            type: string
          - type: 'null'
          description: The platform's code for this outcome. Without one, each finisher gets a code of
            their own.
        url:
          title: Url
          anyOf:
          - maxLength: 2000
            pattern: ^[^\x00]*$
            type: string
          - type: 'null'
          description: Where to send them. `{id}`, `{code}`, `{outcome}` and kept parameters are filled
            in.
      additionalProperties: false
    Exclusion:
      title: Exclusion
      type: object
      properties:
        max_failed_checks:
          title: Max Failed Checks
          anyOf:
          - maximum: 1000
            minimum: 0.0
            type: integer
          - type: 'null'
        min_median_seconds:
          title: Min Median Seconds
          anyOf:
          - maximum: 3600
            exclusiveMinimum: 0.0
            type: number
          - type: 'null'
      additionalProperties: false
      description: Rules that an observer must pass, on finishing, before their answers count.
    Filter:
      title: Filter
      required:
      - filter_id
      type: object
      properties:
        filter_id:
          title: Filter Id
          maxLength: 200
          minLength: 1
          pattern: ^[^\x00-\x1f]*$
          type: string
        selected_values:
          title: Selected Values
          anyOf:
          - maxItems: 20000
            minItems: 1
            type: array
            items:
              maxLength: 200
              minLength: 1
              pattern: ^[^\x00-\x1f]*$
              type: string
          - type: 'null'
        selected_range:
          anyOf:
          - $ref: '#/components/schemas/Range'
          - type: 'null'
      additionalProperties: false
      description: One of Prolific's filters, in its own terms.
    GeneralizedLinearModel:
      title: GeneralizedLinearModel
      required:
      - formula
      - type
      - family
      type: object
      properties:
        formula:
          title: Formula
          maxLength: 20000
          pattern: ^[^\x00]*$
          type: string
        weights:
          title: Weights
          anyOf:
          - maxLength: 200
            minLength: 1
            pattern: ^[^\x00-\x1f]*$
            type: string
          - type: 'null'
          description: A column, or arithmetic such as 1/x. A row of weight w counts as a mean of w observations.
        type:
          title: Type
          type: string
          const: glm
        family:
          title: Family
          enum:
          - binomial
          - poisson
          - negative binomial
          - gamma
          type: string
        link:
          title: Link
          anyOf:
          - enum:
            - logit
            - probit
            - cloglog
            - cauchit
            - log
            - identity
            - sqrt
            - inverse
            type: string
          - type: 'null'
          description: 'By default R''s: logit for binomial, log for counts, and inverse for gamma.'
        residuals:
          title: Residuals
          anyOf:
          - enum:
            - deviance
            - pearson
            - quantile
            type: string
          - type: 'null'
          description: By default quantile for a response of two values, and otherwise deviance.
      additionalProperties: false
    GeneratedLineup:
      title: GeneratedLineup
      required:
      - name
      - dataset
      - nulls
      - plot
      type: object
      properties:
        name:
          title: Name
          maxLength: 200
          minLength: 1
          pattern: ^[^\x00-\x1f]*$
          type: string
        role:
          title: Role
          enum:
          - test
          - rorschach
          - check
          - practice
          - example
          type: string
          default: test
        factors:
          title: Factors
          maxProperties: 50
          type: object
          description: Free labels, carried into results and exports.
        data_key:
          title: Data Key
          anyOf:
          - maxLength: 200
            minLength: 1
            pattern: ^[^\x00-\x1f]*$
            type: string
          - type: 'null'
          description: An observer sees one lineup at most of those that share this key.
        question:
          title: Question
          anyOf:
          - maxLength: 20000
            pattern: ^[^\x00]*$
            type: string
          - type: 'null'
          description: Replaces the study's question for this lineup.
        evaluations_per_lineup:
          title: Evaluations Per Lineup
          anyOf:
          - maximum: 1000000
            minimum: 1.0
            type: integer
          - type: string
            const: all
          - type: 'null'
          description: Replaces the study's K for this lineup.
        panels:
          title: Panels
          maximum: 36
          minimum: 2.0
          type: integer
          default: 20
        canvas:
          $ref: '#/components/schemas/Canvas'
          default:
            width: 1000
            height: null
            pixel_ratio: 1.0
            axes: false
            legend: false
        replicates:
          title: Replicates
          anyOf:
          - maximum: 1000
            minimum: 1.0
            type: integer
          - type: 'null'
          description: Makes this many lineups, numbered from 1 in their names and in the factor `replicate`.
        replicate:
          title: Replicate
          maximum: 1000
          minimum: 1.0
          type: integer
          description: Which of them this is. Replicates differ in their random draws.
          default: 1
        fresh_nulls:
          title: Fresh Nulls
          type: boolean
          description: New nulls, and a new position for the data, in every evaluation.
          default: false
        conventional_test:
          title: Conventional Test
          anyOf:
          - enum:
            - t
            - F
            - anova
            - kruskal_wallis
            - shapiro_wilk
            - breusch_pagan
            - reset
            type: string
          - type: 'null'
          description: The classical test to report. By default, the one that matches the nulls and the
            plot.
        distance:
          title: Distance
          anyOf:
          - enum:
            - regression
            - binned
            - univariate
            - box
            - separation
            type: string
          - type: 'null'
          description: What the difficulty is measured by. By default, the distance that matches the plot.
        dataset:
          title: Dataset
          maxLength: 200
          minLength: 1
          pattern: ^[^\x00-\x1f]*$
          type: string
          description: A path in a definition file; a data set's id over HTTP.
        nulls:
          title: Nulls
          oneOf:
          - $ref: '#/components/schemas/Permute'
          - $ref: '#/components/schemas/Dist'
          - $ref: '#/components/schemas/LinearModel'
          - $ref: '#/components/schemas/GeneralizedLinearModel'
          - $ref: '#/components/schemas/LinearMixedModel'
          - $ref: '#/components/schemas/Arima'
          - $ref: '#/components/schemas/Draws'
          discriminator:
            propertyName: type
            mapping:
              arima: '#/components/schemas/Arima'
              dist: '#/components/schemas/Dist'
              draws: '#/components/schemas/Draws'
              glm: '#/components/schemas/GeneralizedLinearModel'
              lm: '#/components/schemas/LinearModel'
              lmer: '#/components/schemas/LinearMixedModel'
              permute: '#/components/schemas/Permute'
        plot:
          title: Plot
          oneOf:
          - $ref: '#/components/schemas/Scatter'
          - $ref: '#/components/schemas/Residual'
          - $ref: '#/components/schemas/BinnedResidual'
          - $ref: '#/components/schemas/ScaleLocation'
          - $ref: '#/components/schemas/Leverage'
          - $ref: '#/components/schemas/QQ'
          - $ref: '#/components/schemas/Histogram'
          - $ref: '#/components/schemas/Density'
          - $ref: '#/components/schemas/Ecdf'
          - $ref: '#/components/schemas/Box'
          - $ref: '#/components/schemas/Violin'
          - $ref: '#/components/schemas/Jitter'
          - $ref: '#/components/schemas/Bar'
          - $ref: '#/components/schemas/Mosaic'
          - $ref: '#/components/schemas/Line'
          - $ref: '#/components/schemas/Bin2d'
          - $ref: '#/components/schemas/Roc'
          discriminator:
            propertyName: type
            mapping:
              bar: '#/components/schemas/Bar'
              bin2d: '#/components/schemas/Bin2d'
              binned_residual: '#/components/schemas/BinnedResidual'
              box: '#/components/schemas/Box'
              density: '#/components/schemas/Density'
              ecdf: '#/components/schemas/Ecdf'
              histogram: '#/components/schemas/Histogram'
              jitter: '#/components/schemas/Jitter'
              leverage: '#/components/schemas/Leverage'
              line: '#/components/schemas/Line'
              mosaic: '#/components/schemas/Mosaic'
              qq: '#/components/schemas/QQ'
              residual: '#/components/schemas/Residual'
              roc: '#/components/schemas/Roc'
              scale_location: '#/components/schemas/ScaleLocation'
              scatter: '#/components/schemas/Scatter'
              violin: '#/components/schemas/Violin'
      additionalProperties: false
    Histogram:
      title: Histogram
      required:
      - type
      type: object
      properties:
        color:
          title: Color
          anyOf:
          - maxLength: 200
            minLength: 1
            pattern: ^[^\x00-\x1f]*$
            type: string
          - type: 'null'
          description: A column whose groups each get a colour. It may be spelled `colour`.
        type:
          title: Type
          type: string
          const: histogram
        x:
          title: X
          maxLength: 200
          minLength: 1
          pattern: ^[^\x00-\x1f]*$
          type: string
          description: By default a model's residuals.
          default: .resid
        bins:
          title: Bins
          anyOf:
          - maximum: 200
            minimum: 1.0
            type: integer
          - type: 'null'
          description: By default about 2·∛rows, from 8 to 40, and fitted to how the values are rounded.
        log_x:
          title: Log X
          type: boolean
          default: false
      additionalProperties: false
      description: How many of a column's values fall in each bin. Colours are stacked.
    ImageLineup:
      title: ImageLineup
      required:
      - name
      - image
      type: object
      properties:
        name:
          title: Name
          maxLength: 200
          minLength: 1
          pattern: ^[^\x00-\x1f]*$
          type: string
        role:
          title: Role
          enum:
          - test
          - rorschach
          - check
          - practice
          - example
          type: string
          default: test
        factors:
          title: Factors
          maxProperties: 50
          type: object
          description: Free labels, carried into results and exports.
        data_key:
          title: Data Key
          anyOf:
          - maxLength: 200
            minLength: 1
            pattern: ^[^\x00-\x1f]*$
            type: string
          - type: 'null'
          description: An observer sees one lineup at most of those that share this key.
        question:
          title: Question
          anyOf:
          - maxLength: 20000
            pattern: ^[^\x00]*$
            type: string
          - type: 'null'
          description: Replaces the study's question for this lineup.
        evaluations_per_lineup:
          title: Evaluations Per Lineup
          anyOf:
          - maximum: 1000000
            minimum: 1.0
            type: integer
          - type: string
            const: all
          - type: 'null'
          description: Replaces the study's K for this lineup.
        data_panel:
          title: Data Panel
          anyOf:
          - type: array
            items:
              type: integer
          - type: object
            additionalProperties:
              type: integer
          - type: integer
          - type: string
          - type: 'null'
          description: A number, several, or several by name. With none, this is a Rorschach lineup.
        image:
          title: Image
          maxLength: 200
          minLength: 1
          pattern: ^[^\x00-\x1f]*$
          type: string
          description: A path in a definition file; a picture's id over HTTP.
        panels:
          title: Panels
          maximum: 36
          minimum: 2.0
          type: integer
          default: 20
        columns:
          title: Columns
          anyOf:
          - maximum: 36
            minimum: 1.0
            type: integer
          - type: 'null'
          description: Of the grid within `margins`. By default as in ggplot2's facet_wrap.
        margins:
          title: Margins
          anyOf:
          - maxItems: 4
            minItems: 4
            type: array
            prefixItems:
            - maximum: 1000000.0
              minimum: 0.0
              type: number
            - maximum: 1000000.0
              minimum: 0.0
              type: number
            - maximum: 1000000.0
              minimum: 0.0
              type: number
            - maximum: 1000000.0
              minimum: 0.0
              type: number
          - type: 'null'
          description: 'Top, right, bottom and left, around an even grid that is numbered row by row.


            Without these or `rectangles`, the panels are looked for in the picture.'
        rectangles:
          title: Rectangles
          anyOf:
          - maxItems: 36
            minItems: 2
            type: array
            items:
              maxItems: 4
              minItems: 4
              type: array
              prefixItems:
              - maximum: 1000000.0
                minimum: 0.0
                type: number
              - maximum: 1000000.0
                minimum: 0.0
                type: number
              - maximum: 1000000.0
                minimum: 0.001
                type: number
              - maximum: 1000000.0
                minimum: 0.001
                type: number
          - type: 'null'
          description: 'In place of a grid: each panel''s left, top, width and height, panel 1 first.'
        size:
          title: Size
          maxItems: 2
          minItems: 2
          type: array
          prefixItems:
          - maximum: 1000000.0
            minimum: 0.001
            type: number
          - maximum: 1000000.0
            minimum: 0.001
            type: number
          description: The picture's width and height in the unit of `margins` and `rectangles`.
          default:
          - 1
          - 1
        facts:
          anyOf:
          - $ref: '#/components/schemas/StatedFacts'
          - type: 'null'
      additionalProperties: false
    Jitter:
      title: Jitter
      required:
      - type
      type: object
      properties:
        color:
          title: Color
          anyOf:
          - maxLength: 200
            minLength: 1
            pattern: ^[^\x00-\x1f]*$
            type: string
          - type: 'null'
          description: A column whose groups each get a colour. It may be spelled `colour`.
        shape:
          title: Shape
          anyOf:
          - maxLength: 200
            minLength: 1
            pattern: ^[^\x00-\x1f]*$
            type: string
          - type: 'null'
          description: A column whose groups each get a shape of point.
        x:
          title: X
          anyOf:
          - maxLength: 200
            minLength: 1
            pattern: ^[^\x00-\x1f]*$
            type: string
          - type: 'null'
          description: The column of groups, text or numbers; by default all rows are one group.
        y:
          title: Y
          maxLength: 200
          minLength: 1
          pattern: ^[^\x00-\x1f]*$
          type: string
          description: By default a model's residuals.
          default: .resid
        log_y:
          title: Log Y
          type: boolean
          default: false
        type:
          title: Type
          type: string
          const: jitter
      additionalProperties: false
      description: The values of `y` for each group in `x`, spread sideways at random.
    Leverage:
      title: Leverage
      required:
      - type
      type: object
      properties:
        color:
          title: Color
          anyOf:
          - maxLength: 200
            minLength: 1
            pattern: ^[^\x00-\x1f]*$
            type: string
          - type: 'null'
          description: A column whose groups each get a colour. It may be spelled `colour`.
        shape:
          title: Shape
          anyOf:
          - maxLength: 200
            minLength: 1
            pattern: ^[^\x00-\x1f]*$
            type: string
          - type: 'null'
          description: A column whose groups each get a shape of point.
        trend:
          title: Trend
          anyOf:
          - enum:
            - line
            - smooth
            type: string
          - type: 'null'
          description: A least-squares line or a smoother, for each colour.
        band:
          title: Band
          type: boolean
          description: Shade each trend's pointwise 95% confidence interval.
          default: false
        type:
          title: Type
          type: string
          const: leverage
        x:
          title: X
          maxLength: 200
          minLength: 1
          pattern: ^[^\x00-\x1f]*$
          type: string
          description: By default the leverage.
          default: .hat
        y:
          title: Y
          maxLength: 200
          minLength: 1
          pattern: ^[^\x00-\x1f]*$
          type: string
          description: By default the standardised residuals.
          default: .std.resid
      additionalProperties: false
      description: Standardised residuals against leverage.
    Line:
      title: Line
      required:
      - type
      type: object
      properties:
        color:
          title: Color
          anyOf:
          - maxLength: 200
            minLength: 1
            pattern: ^[^\x00-\x1f]*$
            type: string
          - type: 'null'
          description: A column whose groups each get a colour. It may be spelled `colour`.
        type:
          title: Type
          type: string
          const: line
        x:
          title: X
          anyOf:
          - maxLength: 200
            minLength: 1
            pattern: ^[^\x00-\x1f]*$
            type: string
          - type: 'null'
          description: By default the row's number.
        y:
          title: Y
          maxLength: 200
          minLength: 1
          pattern: ^[^\x00-\x1f]*$
          type: string
          description: By default a model's residuals.
          default: .resid
        group:
          title: Group
          anyOf:
          - maxLength: 200
            minLength: 1
            pattern: ^[^\x00-\x1f]*$
            type: string
          - type: 'null'
          description: A column whose groups each get a line.
        log_x:
          title: Log X
          type: boolean
          default: false
        log_y:
          title: Log Y
          type: boolean
          default: false
      additionalProperties: false
      description: Rows joined from left to right, with a line for each group and colour.
    LinearMixedModel:
      title: LinearMixedModel
      required:
      - formula
      - type
      type: object
      properties:
        formula:
          title: Formula
          maxLength: 20000
          pattern: ^[^\x00]*$
          type: string
        weights:
          title: Weights
          anyOf:
          - maxLength: 200
            minLength: 1
            pattern: ^[^\x00-\x1f]*$
            type: string
          - type: 'null'
          description: A column, or arithmetic such as 1/x. A row of weight w counts as a mean of w observations.
        type:
          title: Type
          type: string
          const: lmer
        reml:
          title: Reml
          type: boolean
          description: If false, every panel is fitted by maximum likelihood.
          default: true
      additionalProperties: false
    LinearModel:
      title: LinearModel
      required:
      - formula
      - type
      type: object
      properties:
        formula:
          title: Formula
          maxLength: 20000
          pattern: ^[^\x00]*$
          type: string
        weights:
          title: Weights
          anyOf:
          - maxLength: 200
            minLength: 1
            pattern: ^[^\x00-\x1f]*$
            type: string
          - type: 'null'
          description: A column, or arithmetic such as 1/x. A row of weight w counts as a mean of w observations.
        type:
          title: Type
          type: string
          const: lm
        method:
          title: Method
          enum:
          - rotate
          - pboot
          - boot
          - perm
          - sigma
          type: string
          default: rotate
        sigma:
          title: Sigma
          anyOf:
          - exclusiveMaximum: 1.0e+100
            exclusiveMinimum: 1.0e-100
            type: number
          - type: 'null'
          description: The errors' standard deviation, for the method `sigma`.
      additionalProperties: false
    Mosaic:
      title: Mosaic
      required:
      - color
      - type
      - x
      type: object
      properties:
        color:
          title: Color
          maxLength: 200
          minLength: 1
          pattern: ^[^\x00-\x1f]*$
          type: string
          description: The column whose groups split each bar. It may be spelled `colour`.
        type:
          title: Type
          type: string
          const: mosaic
        x:
          title: X
          maxLength: 200
          minLength: 1
          pattern: ^[^\x00-\x1f]*$
          type: string
      additionalProperties: false
      description: A bar for each category, as wide as its share of the rows, and split by colour.
    Page:
      title: Page
      type: object
      properties:
        language:
          title: Language
          pattern: ^[A-Za-z]{2,3}(-[A-Za-z0-9]{2,8})*$
          type: string
          description: A language tag, such as `de` or `pt-BR`.
          default: en
        consent:
          anyOf:
          - $ref: '#/components/schemas/Consent'
          - type: 'null'
        questions:
          title: Questions
          maxItems: 50
          type: array
          items:
            $ref: '#/components/schemas/PersonalQuestion'
        instructions:
          title: Instructions
          maxLength: 20000
          pattern: ^[^\x00]*$
          type: string
          description: Markdown. The lineups with the role `example` follow it, with their answers.
          default: 'You will see grids of numbered plots. For each grid, read the question above it, and
            pick the plot that answers it best.


            You need no knowledge of statistics. Some grids are hard: if you are unsure, go with your
            best guess.'
        confidence:
          title: Confidence
          maxItems: 300
          type: array
          items:
            maxLength: 200
            minLength: 1
            pattern: ^[^\x00-\x1f]*$
            type: string
          description: The steps of a scale, lowest first, asked with each answer.
        reasons:
          title: Reasons
          maxItems: 300
          type: array
          items:
            maxLength: 200
            minLength: 1
            pattern: ^[^\x00-\x1f]*$
            type: string
          description: Reasons to tick with each answer. The page adds "Other".
        debrief:
          title: Debrief
          maxLength: 20000
          pattern: ^[^\x00]*$
          type: string
          description: Markdown, shown on completion.
          default: ''
        min_window:
          $ref: '#/components/schemas/WindowSize'
          default:
            width: 0
            height: 0
        texts:
          $ref: '#/components/schemas/PageTexts'
          default:
            preview: Preview. Nothing that you answer here counts.
            accept_first: This is a preview. Accept the task to begin.
            next: Continue
            consent_title: Consent
            agree: I agree to take part
            decline: I do not agree
            questions_title: About you
            optional: (optional)
            instructions_title: Instructions
            example_title: Example
            pass_mark: You begin with practice, and need to get {count} right to go on.
            start: Start
            progress: '{number} of {total}'
            lineup: A grid of {count} numbered plots
            panel: Plot {number}
            pick_one: Pick one plot.
            pick_exactly: Pick {count} plots.
            pick_up_to: Pick up to {max}.
            pick_between: Pick {min} to {max} plots.
            pick_none: None of them
            picked: 'Your choice: {panels}'
            keyboard: 'Keyboard: arrows or a number to move, Space to pick, Enter to submit.'
            confidence: How certain are you?
            confidence_missing: Please say how certain you are.
            reasons: What made it stand out?
            reasons_missing: Please give a reason.
            other: Other
            other_reason: Your reason
            enlarge: Enlarge
            shrink: Show all
            submit: Submit
            right: That is right.
            answer: 'The plot that differs: {panels}'
            loading: Loading…
            no_script: This study needs JavaScript.
            retrying: Waiting for the connection. Please keep this page open.
            completed: Thank you. All your answers are saved.
            failed_practice: Thank you for trying. The study ends here, after the practice.
            no_consent: You chose not to take part. Nothing about you has been stored.
            small_screen: This study needs a window of at least {width} × {height} pixels. Enlarge yours,
              or open the link on a larger screen.
            study_full: This study needs no more participants. Thank you for your interest.
            not_open: This study is not open just now. Please try again later.
            bad_link: This link is incomplete or has expired. Open it again where you found it.
            already_took_part: You have already taken part in this study.
            error: Something went wrong. Your earlier answers are saved.
            try_again: Try again
            give_back: Please return this task on the site that sent you here.
            skip: Go on without this part
            next_person: Next participant
            code: Your completion code
            leave: Finish and return
      additionalProperties: false
      description: The `page` part of a definition.
    PageTexts:
      title: PageTexts
      type: object
      properties:
        preview:
          title: Preview
          maxLength: 20000
          pattern: ^[^\x00]*$
          type: string
          default: Preview. Nothing that you answer here counts.
        accept_first:
          title: Accept First
          maxLength: 20000
          pattern: ^[^\x00]*$
          type: string
          default: This is a preview. Accept the task to begin.
        next:
          title: Next
          maxLength: 20000
          pattern: ^[^\x00]*$
          type: string
          default: Continue
        consent_title:
          title: Consent Title
          maxLength: 20000
          pattern: ^[^\x00]*$
          type: string
          default: Consent
        agree:
          title: Agree
          maxLength: 20000
          pattern: ^[^\x00]*$
          type: string
          default: I agree to take part
        decline:
          title: Decline
          maxLength: 20000
          pattern: ^[^\x00]*$
          type: string
          default: I do not agree
        questions_title:
          title: Questions Title
          maxLength: 20000
          pattern: ^[^\x00]*$
          type: string
          default: About you
        optional:
          title: Optional
          maxLength: 20000
          pattern: ^[^\x00]*$
          type: string
          default: (optional)
        instructions_title:
          title: Instructions Title
          maxLength: 20000
          pattern: ^[^\x00]*$
          type: string
          default: Instructions
        example_title:
          title: Example Title
          maxLength: 20000
          pattern: ^[^\x00]*$
          type: string
          default: Example
        pass_mark:
          title: Pass Mark
          maxLength: 20000
          pattern: ^[^\x00]*$
          type: string
          default: You begin with practice, and need to get {count} right to go on.
        start:
          title: Start
          maxLength: 20000
          pattern: ^[^\x00]*$
          type: string
          default: Start
        progress:
          title: Progress
          maxLength: 20000
          pattern: ^[^\x00]*$
          type: string
          default: '{number} of {total}'
        lineup:
          title: Lineup
          maxLength: 20000
          pattern: ^[^\x00]*$
          type: string
          default: A grid of {count} numbered plots
        panel:
          title: Panel
          maxLength: 20000
          pattern: ^[^\x00]*$
          type: string
          default: Plot {number}
        pick_one:
          title: Pick One
          maxLength: 20000
          pattern: ^[^\x00]*$
          type: string
          default: Pick one plot.
        pick_exactly:
          title: Pick Exactly
          maxLength: 20000
          pattern: ^[^\x00]*$
          type: string
          default: Pick {count} plots.
        pick_up_to:
          title: Pick Up To
          maxLength: 20000
          pattern: ^[^\x00]*$
          type: string
          default: Pick up to {max}.
        pick_between:
          title: Pick Between
          maxLength: 20000
          pattern: ^[^\x00]*$
          type: string
          default: Pick {min} to {max} plots.
        pick_none:
          title: Pick None
          maxLength: 20000
          pattern: ^[^\x00]*$
          type: string
          default: None of them
        picked:
          title: Picked
          maxLength: 20000
          pattern: ^[^\x00]*$
          type: string
          default: 'Your choice: {panels}'
        keyboard:
          title: Keyboard
          maxLength: 20000
          pattern: ^[^\x00]*$
          type: string
          default: 'Keyboard: arrows or a number to move, Space to pick, Enter to submit.'
        confidence:
          title: Confidence
          maxLength: 20000
          pattern: ^[^\x00]*$
          type: string
          default: How certain are you?
        confidence_missing:
          title: Confidence Missing
          maxLength: 20000
          pattern: ^[^\x00]*$
          type: string
          default: Please say how certain you are.
        reasons:
          title: Reasons
          maxLength: 20000
          pattern: ^[^\x00]*$
          type: string
          default: What made it stand out?
        reasons_missing:
          title: Reasons Missing
          maxLength: 20000
          pattern: ^[^\x00]*$
          type: string
          default: Please give a reason.
        other:
          title: Other
          maxLength: 20000
          pattern: ^[^\x00]*$
          type: string
          default: Other
        other_reason:
          title: Other Reason
          maxLength: 20000
          pattern: ^[^\x00]*$
          type: string
          default: Your reason
        enlarge:
          title: Enlarge
          maxLength: 20000
          pattern: ^[^\x00]*$
          type: string
          default: Enlarge
        shrink:
          title: Shrink
          maxLength: 20000
          pattern: ^[^\x00]*$
          type: string
          default: Show all
        submit:
          title: Submit
          maxLength: 20000
          pattern: ^[^\x00]*$
          type: string
          default: Submit
        right:
          title: Right
          maxLength: 20000
          pattern: ^[^\x00]*$
          type: string
          default: That is right.
        answer:
          title: Answer
          maxLength: 20000
          pattern: ^[^\x00]*$
          type: string
          default: 'The plot that differs: {panels}'
        loading:
          title: Loading
          maxLength: 20000
          pattern: ^[^\x00]*$
          type: string
          default: Loading…
        no_script:
          title: No Script
          maxLength: 20000
          pattern: ^[^\x00]*$
          type: string
          default: This study needs JavaScript.
        retrying:
          title: Retrying
          maxLength: 20000
          pattern: ^[^\x00]*$
          type: string
          default: Waiting for the connection. Please keep this page open.
        completed:
          title: Completed
          maxLength: 20000
          pattern: ^[^\x00]*$
          type: string
          default: Thank you. All your answers are saved.
        failed_practice:
          title: Failed Practice
          maxLength: 20000
          pattern: ^[^\x00]*$
          type: string
          default: Thank you for trying. The study ends here, after the practice.
        no_consent:
          title: No Consent
          maxLength: 20000
          pattern: ^[^\x00]*$
          type: string
          default: You chose not to take part. Nothing about you has been stored.
        small_screen:
          title: Small Screen
          maxLength: 20000
          pattern: ^[^\x00]*$
          type: string
          default: This study needs a window of at least {width} × {height} pixels. Enlarge yours, or
            open the link on a larger screen.
        study_full:
          title: Study Full
          maxLength: 20000
          pattern: ^[^\x00]*$
          type: string
          default: This study needs no more participants. Thank you for your interest.
        not_open:
          title: Not Open
          maxLength: 20000
          pattern: ^[^\x00]*$
          type: string
          default: This study is not open just now. Please try again later.
        bad_link:
          title: Bad Link
          maxLength: 20000
          pattern: ^[^\x00]*$
          type: string
          default: This link is incomplete or has expired. Open it again where you found it.
        already_took_part:
          title: Already Took Part
          maxLength: 20000
          pattern: ^[^\x00]*$
          type: string
          default: You have already taken part in this study.
        error:
          title: Error
          maxLength: 20000
          pattern: ^[^\x00]*$
          type: string
          default: Something went wrong. Your earlier answers are saved.
        try_again:
          title: Try Again
          maxLength: 20000
          pattern: ^[^\x00]*$
          type: string
          default: Try again
        give_back:
          title: Give Back
          maxLength: 20000
          pattern: ^[^\x00]*$
          type: string
          default: Please return this task on the site that sent you here.
        skip:
          title: Skip
          maxLength: 20000
          pattern: ^[^\x00]*$
          type: string
          default: Go on without this part
        next_person:
          title: Next Person
          maxLength: 20000
          pattern: ^[^\x00]*$
          type: string
          default: Next participant
        code:
          title: Code
          maxLength: 20000
          pattern: ^[^\x00]*$
          type: string
          default: Your completion code
        leave:
          title: Leave
          maxLength: 20000
          pattern: ^[^\x00]*$
          type: string
          default: Finish and return
      additionalProperties: false
      description: Plain text. A name in braces is filled in by the page.
    PanelDataLineup:
      title: PanelDataLineup
      required:
      - name
      - panel_data
      - plot
      type: object
      properties:
        name:
          title: Name
          maxLength: 200
          minLength: 1
          pattern: ^[^\x00-\x1f]*$
          type: string
        role:
          title: Role
          enum:
          - test
          - rorschach
          - check
          - practice
          - example
          type: string
          default: test
        factors:
          title: Factors
          maxProperties: 50
          type: object
          description: Free labels, carried into results and exports.
        data_key:
          title: Data Key
          anyOf:
          - maxLength: 200
            minLength: 1
            pattern: ^[^\x00-\x1f]*$
            type: string
          - type: 'null'
          description: An observer sees one lineup at most of those that share this key.
        question:
          title: Question
          anyOf:
          - maxLength: 20000
            pattern: ^[^\x00]*$
            type: string
          - type: 'null'
          description: Replaces the study's question for this lineup.
        evaluations_per_lineup:
          title: Evaluations Per Lineup
          anyOf:
          - maximum: 1000000
            minimum: 1.0
            type: integer
          - type: string
            const: all
          - type: 'null'
          description: Replaces the study's K for this lineup.
        data_panel:
          title: Data Panel
          anyOf:
          - type: array
            items:
              type: integer
          - type: object
            additionalProperties:
              type: integer
          - type: integer
          - type: string
          - type: 'null'
          description: A number, several, or several by name. With none, this is a Rorschach lineup.
        panel_data:
          $ref: '#/components/schemas/PanelTable'
        plot:
          title: Plot
          oneOf:
          - $ref: '#/components/schemas/Scatter'
          - $ref: '#/components/schemas/Residual'
          - $ref: '#/components/schemas/BinnedResidual'
          - $ref: '#/components/schemas/ScaleLocation'
          - $ref: '#/components/schemas/Leverage'
          - $ref: '#/components/schemas/QQ'
          - $ref: '#/components/schemas/Histogram'
          - $ref: '#/components/schemas/Density'
          - $ref: '#/components/schemas/Ecdf'
          - $ref: '#/components/schemas/Box'
          - $ref: '#/components/schemas/Violin'
          - $ref: '#/components/schemas/Jitter'
          - $ref: '#/components/schemas/Bar'
          - $ref: '#/components/schemas/Mosaic'
          - $ref: '#/components/schemas/Line'
          - $ref: '#/components/schemas/Bin2d'
          - $ref: '#/components/schemas/Roc'
          discriminator:
            propertyName: type
            mapping:
              bar: '#/components/schemas/Bar'
              bin2d: '#/components/schemas/Bin2d'
              binned_residual: '#/components/schemas/BinnedResidual'
              box: '#/components/schemas/Box'
              density: '#/components/schemas/Density'
              ecdf: '#/components/schemas/Ecdf'
              histogram: '#/components/schemas/Histogram'
              jitter: '#/components/schemas/Jitter'
              leverage: '#/components/schemas/Leverage'
              line: '#/components/schemas/Line'
              mosaic: '#/components/schemas/Mosaic'
              qq: '#/components/schemas/QQ'
              residual: '#/components/schemas/Residual'
              roc: '#/components/schemas/Roc'
              scale_location: '#/components/schemas/ScaleLocation'
              scatter: '#/components/schemas/Scatter'
              violin: '#/components/schemas/Violin'
        canvas:
          $ref: '#/components/schemas/Canvas'
          default:
            width: 1000
            height: null
            pixel_ratio: 1.0
            axes: false
            legend: false
      additionalProperties: false
    PanelImagesLineup:
      title: PanelImagesLineup
      required:
      - name
      - panel_images
      type: object
      properties:
        name:
          title: Name
          maxLength: 200
          minLength: 1
          pattern: ^[^\x00-\x1f]*$
          type: string
        role:
          title: Role
          enum:
          - test
          - rorschach
          - check
          - practice
          - example
          type: string
          default: test
        factors:
          title: Factors
          maxProperties: 50
          type: object
          description: Free labels, carried into results and exports.
        data_key:
          title: Data Key
          anyOf:
          - maxLength: 200
            minLength: 1
            pattern: ^[^\x00-\x1f]*$
            type: string
          - type: 'null'
          description: An observer sees one lineup at most of those that share this key.
        question:
          title: Question
          anyOf:
          - maxLength: 20000
            pattern: ^[^\x00]*$
            type: string
          - type: 'null'
          description: Replaces the study's question for this lineup.
        evaluations_per_lineup:
          title: Evaluations Per Lineup
          anyOf:
          - maximum: 1000000
            minimum: 1.0
            type: integer
          - type: string
            const: all
          - type: 'null'
          description: Replaces the study's K for this lineup.
        panel_images:
          $ref: '#/components/schemas/PanelPictures'
        canvas:
          $ref: '#/components/schemas/Canvas'
          default:
            width: 1000
            height: null
            pixel_ratio: 1.0
            axes: false
            legend: false
      additionalProperties: false
    PanelPictures:
      title: PanelPictures
      required:
      - nulls
      type: object
      properties:
        data:
          title: Data
          anyOf:
          - type: array
            items:
              maxLength: 200
              minLength: 1
              pattern: ^[^\x00-\x1f]*$
              type: string
          - maxLength: 200
            minLength: 1
            pattern: ^[^\x00-\x1f]*$
            type: string
          - type: 'null'
          description: One picture or several. With none, this is a Rorschach lineup.
        nulls:
          title: Nulls
          anyOf:
          - type: array
            items:
              maxLength: 200
              minLength: 1
              pattern: ^[^\x00-\x1f]*$
              type: string
          - maxLength: 200
            minLength: 1
            pattern: ^[^\x00-\x1f]*$
            type: string
          - type: 'null'
      additionalProperties: false
      description: Paths in a definition file; pictures' ids over HTTP.
    PanelTable:
      title: PanelTable
      required:
      - dataset
      type: object
      properties:
        dataset:
          title: Dataset
          maxLength: 200
          minLength: 1
          pattern: ^[^\x00-\x1f]*$
          type: string
          description: A path in a definition file; a data set's id over HTTP.
        panel_column:
          title: Panel Column
          anyOf:
          - maxLength: 200
            minLength: 1
            pattern: ^[^\x00-\x1f]*$
            type: string
          - type: 'null'
          description: Numbers each row's panel, from 1. By default `.sample`, or else `panel`.
        where:
          title: Where
          maxProperties: 20
          type: object
          description: 'For a table that holds several lineups: the value that each column has in this
            one''s rows.'
        wide:
          title: Wide
          maxProperties: 20
          type: object
          description: 'For a table with a column for each panel: a name for their values, and the columns,
            as a list

            or with a star for the panel''s number: `{Y: P*}`.'
      additionalProperties: false
    Permute:
      title: Permute
      required:
      - type
      - column
      type: object
      properties:
        type:
          title: Type
          type: string
          const: permute
        column:
          title: Column
          maxLength: 200
          minLength: 1
          pattern: ^[^\x00-\x1f]*$
          type: string
        within:
          title: Within
          anyOf:
          - maxLength: 200
            minLength: 1
            pattern: ^[^\x00-\x1f]*$
            type: string
          - type: array
            items:
              maxLength: 200
              minLength: 1
              pattern: ^[^\x00-\x1f]*$
              type: string
          - type: 'null'
          description: Shuffle only among rows that agree in these columns.
      additionalProperties: false
    PersonalQuestion:
      title: PersonalQuestion
      required:
      - name
      - text
      type: object
      properties:
        name:
          title: Name
          maxLength: 200
          minLength: 1
          pattern: ^[^\x00-\x1f]*$
          type: string
        text:
          title: Text
          maxLength: 20000
          minLength: 1
          pattern: ^[^\x00]*$
          type: string
        options:
          title: Options
          maxItems: 300
          type: array
          items:
            maxLength: 200
            minLength: 1
            pattern: ^[^\x00-\x1f]*$
            type: string
          description: One is chosen. Without any, the observer types the answer.
        required:
          title: Required
          type: boolean
          default: false
      additionalProperties: false
    Picks:
      title: Picks
      type: object
      properties:
        min:
          title: Min
          maximum: 36
          minimum: 0.0
          type: integer
          default: 1
        max:
          title: Max
          maximum: 36
          minimum: 1.0
          type: integer
          default: 1
      additionalProperties: false
      description: How many panels an answer may name.
    Platform:
      title: Platform
      type: object
      properties:
        type:
          title: Type
          enum:
          - link
          - prolific
          - mturk
          type: string
          default: link
        id_parameters:
          title: Id Parameters
          maxItems: 20
          type: array
          items:
            maxLength: 200
            minLength: 1
            pattern: ^[^\x00-\x1f]*$
            type: string
          description: The id is the first of these that the link has. Naming any makes an id compulsory.
        keep_parameters:
          title: Keep Parameters
          maxItems: 20
          type: array
          items:
            maxLength: 200
            minLength: 1
            pattern: ^[^\x00-\x1f]*$
            type: string
          description: Further parameters of the link to store, for return addresses and the payment list.
        outcomes:
          title: Outcomes
          type: object
          additionalProperties:
            $ref: '#/components/schemas/Ending'
        origins:
          title: Origins
          maxItems: 20
          type: array
          items:
            maxLength: 200
            minLength: 1
            pattern: ^[^\x00-\x1f]*$
            type: string
          description: The sites that may frame the page, and get its messages and its MTurk form.
        shared_computer:
          title: Shared Computer
          type: boolean
          description: People without an id take turns at one browser, so it does not remember them.
          default: false
        secret:
          title: Secret
          anyOf:
          - maxLength: 200
            minLength: 16
            pattern: ^[^\x00-\x1f]*$
            type: string
          - type: 'null'
          description: Admit only ids that come with `signature`, their HMAC-SHA256 under this secret,
            in hex.
        ids:
          title: Ids
          anyOf:
          - maxItems: 20000
            type: array
            items:
              maxLength: 200
              minLength: 1
              pattern: ^[^\x00-\x1f]*$
              type: string
          - type: 'null'
          description: Admit only these ids. They are stored as digests.
        verify_token:
          title: Verify Token
          type: boolean
          description: Admit only arrivals that Prolific has signed.
          default: false
        workspace_id:
          title: Workspace Id
          anyOf:
          - maxLength: 200
            minLength: 1
            pattern: ^[^\x00-\x1f]*$
            type: string
          - type: 'null'
          description: 'Required with `verify_token`: the Prolific workspace that they must come from.'
        recruitment:
          anyOf:
          - $ref: '#/components/schemas/Recruitment'
          - type: 'null'
          description: What to offer through Prolific's API. The outcomes' codes are then made for you.
      additionalProperties: false
      description: The `platform` part of a definition.
    QQ:
      title: QQ
      required:
      - type
      type: object
      properties:
        type:
          title: Type
          type: string
          const: qq
        x:
          title: X
          maxLength: 200
          minLength: 1
          pattern: ^[^\x00-\x1f]*$
          type: string
          description: By default a model's residuals.
          default: .resid
        family:
          title: Family
          anyOf:
          - enum:
            - beta
            - binomial
            - cauchy
            - chi-squared
            - exponential
            - f
            - gamma
            - geometric
            - logistic
            - lognormal
            - negative binomial
            - normal
            - poisson
            - t
            - uniform
            - weibull
            type: string
          - type: 'null'
          description: By default the distribution of a `dist` null, or else the normal.
        params:
          title: Params
          maxProperties: 3
          type: object
          description: Those left out are fitted to all panels together.
        band:
          title: Band
          type: boolean
          description: Shade where each point falls 95% of the time, if the line is the truth.
          default: false
      additionalProperties: false
      description: A column's quantiles against a distribution's.
    Range:
      title: Range
      type: object
      properties:
        lower:
          title: Lower
          anyOf:
          - type: integer
          - type: number
          - maxLength: 200
            minLength: 1
            pattern: ^[^\x00-\x1f]*$
            type: string
          - type: 'null'
        upper:
          title: Upper
          anyOf:
          - type: integer
          - type: number
          - maxLength: 200
            minLength: 1
            pattern: ^[^\x00-\x1f]*$
            type: string
          - type: 'null'
      additionalProperties: false
    Recruitment:
      title: Recruitment
      required:
      - project
      - reward
      - minutes
      type: object
      properties:
        project:
          title: Project
          maxLength: 200
          minLength: 1
          pattern: ^[A-Za-z0-9_-]+$
          type: string
          description: The id of the Prolific project. Its workspace pays.
        reward:
          title: Reward
          exclusiveMaximum: 1000000000.0
          minimum: 0.0
          type: integer
          description: For each person, in pence or cents.
        minutes:
          title: Minutes
          maximum: 600
          minimum: 1.0
          type: integer
        description:
          title: Description
          maxLength: 20000
          minLength: 1
          pattern: ^[^\x00]*$
          type: string
          description: What people read before they take a place.
          default: You will see sets of plots, and pick the one in each set that is the most different.
        devices:
          title: Devices
          minItems: 1
          type: array
          items:
            enum:
            - desktop
            - tablet
            - mobile
            type: string
          default:
          - desktop
        filters:
          title: Filters
          maxItems: 100
          type: array
          items:
            $ref: '#/components/schemas/Filter'
        exclude_earlier_studies:
          title: Exclude Earlier Studies
          type: boolean
          description: Leave out everyone who took part in a study that the account has published.
          default: false
      additionalProperties: false
      description: The `platform.recruitment` part of a definition.
    Residual:
      title: Residual
      required:
      - type
      type: object
      properties:
        color:
          title: Color
          anyOf:
          - maxLength: 200
            minLength: 1
            pattern: ^[^\x00-\x1f]*$
            type: string
          - type: 'null'
          description: A column whose groups each get a colour. It may be spelled `colour`.
        shape:
          title: Shape
          anyOf:
          - maxLength: 200
            minLength: 1
            pattern: ^[^\x00-\x1f]*$
            type: string
          - type: 'null'
          description: A column whose groups each get a shape of point.
        trend:
          title: Trend
          anyOf:
          - enum:
            - line
            - smooth
            type: string
          - type: 'null'
          description: A least-squares line or a smoother, for each colour.
        band:
          title: Band
          type: boolean
          description: Shade each trend's pointwise 95% confidence interval.
          default: false
        type:
          title: Type
          type: string
          const: residual
        x:
          title: X
          maxLength: 200
          minLength: 1
          pattern: ^[^\x00-\x1f]*$
          type: string
          description: By default the fitted values.
          default: .fitted
        y:
          title: Y
          maxLength: 200
          minLength: 1
          pattern: ^[^\x00-\x1f]*$
          type: string
          description: By default the residuals.
          default: .resid
        log_x:
          title: Log X
          type: boolean
          default: false
      additionalProperties: false
      description: A model's residuals against its fit or any column.
    Roc:
      title: Roc
      required:
      - type
      - y
      - predictors
      type: object
      properties:
        type:
          title: Type
          type: string
          const: roc
        y:
          title: Y
          maxLength: 200
          minLength: 1
          pattern: ^[^\x00-\x1f]*$
          type: string
          description: The column of two classes. The later in sorted order is the positive one.
        predictors:
          title: Predictors
          maxItems: 30
          minItems: 1
          type: array
          items:
            maxLength: 200
            minLength: 1
            pattern: ^[^\x00-\x1f]*$
            type: string
        folds:
          title: Folds
          maximum: 20
          minimum: 2.0
          type: integer
          default: 5
      additionalProperties: false
      description: How well a logistic model tells two classes apart in rows that it was not fitted to.
    ScaleLocation:
      title: ScaleLocation
      required:
      - type
      type: object
      properties:
        color:
          title: Color
          anyOf:
          - maxLength: 200
            minLength: 1
            pattern: ^[^\x00-\x1f]*$
            type: string
          - type: 'null'
          description: A column whose groups each get a colour. It may be spelled `colour`.
        shape:
          title: Shape
          anyOf:
          - maxLength: 200
            minLength: 1
            pattern: ^[^\x00-\x1f]*$
            type: string
          - type: 'null'
          description: A column whose groups each get a shape of point.
        trend:
          title: Trend
          anyOf:
          - enum:
            - line
            - smooth
            type: string
          - type: 'null'
          default: smooth
        band:
          title: Band
          type: boolean
          description: Shade each trend's pointwise 95% confidence interval.
          default: false
        type:
          title: Type
          type: string
          const: scale_location
        x:
          title: X
          maxLength: 200
          minLength: 1
          pattern: ^[^\x00-\x1f]*$
          type: string
          description: By default the fitted values.
          default: .fitted
        y:
          title: Y
          maxLength: 200
          minLength: 1
          pattern: ^[^\x00-\x1f]*$
          type: string
          description: By default the standardised residuals.
          default: .std.resid
        log_x:
          title: Log X
          type: boolean
          default: false
      additionalProperties: false
      description: The square root of each residual's size against the fit or any column.
    Scatter:
      title: Scatter
      required:
      - type
      - x
      - y
      type: object
      properties:
        color:
          title: Color
          anyOf:
          - maxLength: 200
            minLength: 1
            pattern: ^[^\x00-\x1f]*$
            type: string
          - type: 'null'
          description: A column whose groups each get a colour. It may be spelled `colour`.
        shape:
          title: Shape
          anyOf:
          - maxLength: 200
            minLength: 1
            pattern: ^[^\x00-\x1f]*$
            type: string
          - type: 'null'
          description: A column whose groups each get a shape of point.
        trend:
          title: Trend
          anyOf:
          - enum:
            - line
            - smooth
            type: string
          - type: 'null'
          description: A least-squares line or a smoother, for each colour.
        band:
          title: Band
          type: boolean
          description: Shade each trend's pointwise 95% confidence interval.
          default: false
        type:
          title: Type
          type: string
          const: scatter
        x:
          title: X
          maxLength: 200
          minLength: 1
          pattern: ^[^\x00-\x1f]*$
          type: string
        y:
          title: Y
          maxLength: 200
          minLength: 1
          pattern: ^[^\x00-\x1f]*$
          type: string
        log_x:
          title: Log X
          type: boolean
          default: false
        log_y:
          title: Log Y
          type: boolean
          default: false
      additionalProperties: false
      description: One column against another.
    SimulatedLineup:
      title: SimulatedLineup
      required:
      - name
      - simulate
      - plot
      type: object
      properties:
        name:
          title: Name
          maxLength: 200
          minLength: 1
          pattern: ^[^\x00-\x1f]*$
          type: string
        role:
          title: Role
          enum:
          - test
          - rorschach
          - check
          - practice
          - example
          type: string
          default: test
        factors:
          title: Factors
          maxProperties: 50
          type: object
          description: Free labels, carried into results and exports.
        data_key:
          title: Data Key
          anyOf:
          - maxLength: 200
            minLength: 1
            pattern: ^[^\x00-\x1f]*$
            type: string
          - type: 'null'
          description: An observer sees one lineup at most of those that share this key.
        question:
          title: Question
          anyOf:
          - maxLength: 20000
            pattern: ^[^\x00]*$
            type: string
          - type: 'null'
          description: Replaces the study's question for this lineup.
        evaluations_per_lineup:
          title: Evaluations Per Lineup
          anyOf:
          - maximum: 1000000
            minimum: 1.0
            type: integer
          - type: string
            const: all
          - type: 'null'
          description: Replaces the study's K for this lineup.
        panels:
          title: Panels
          maximum: 36
          minimum: 2.0
          type: integer
          default: 20
        canvas:
          $ref: '#/components/schemas/Canvas'
          default:
            width: 1000
            height: null
            pixel_ratio: 1.0
            axes: false
            legend: false
        replicates:
          title: Replicates
          anyOf:
          - maximum: 1000
            minimum: 1.0
            type: integer
          - type: 'null'
          description: Makes this many lineups, numbered from 1 in their names and in the factor `replicate`.
        replicate:
          title: Replicate
          maximum: 1000
          minimum: 1.0
          type: integer
          description: Which of them this is. Replicates differ in their random draws.
          default: 1
        fresh_nulls:
          title: Fresh Nulls
          type: boolean
          description: New nulls, and a new position for the data, in every evaluation.
          default: false
        conventional_test:
          title: Conventional Test
          anyOf:
          - enum:
            - t
            - F
            - anova
            - kruskal_wallis
            - shapiro_wilk
            - breusch_pagan
            - reset
            type: string
          - type: 'null'
          description: The classical test to report. By default, the one that matches the nulls and the
            plot.
        distance:
          title: Distance
          anyOf:
          - enum:
            - regression
            - binned
            - univariate
            - box
            - separation
            type: string
          - type: 'null'
          description: What the difficulty is measured by. By default, the distance that matches the plot.
        simulate:
          $ref: '#/components/schemas/Simulation'
        plot:
          title: Plot
          maxItems: 100
          minItems: 1
          type: array
          items:
            oneOf:
            - $ref: '#/components/schemas/Scatter'
            - $ref: '#/components/schemas/Residual'
            - $ref: '#/components/schemas/BinnedResidual'
            - $ref: '#/components/schemas/ScaleLocation'
            - $ref: '#/components/schemas/Leverage'
            - $ref: '#/components/schemas/QQ'
            - $ref: '#/components/schemas/Histogram'
            - $ref: '#/components/schemas/Density'
            - $ref: '#/components/schemas/Ecdf'
            - $ref: '#/components/schemas/Box'
            - $ref: '#/components/schemas/Violin'
            - $ref: '#/components/schemas/Jitter'
            - $ref: '#/components/schemas/Bar'
            - $ref: '#/components/schemas/Mosaic'
            - $ref: '#/components/schemas/Line'
            - $ref: '#/components/schemas/Bin2d'
            - $ref: '#/components/schemas/Roc'
            discriminator:
              propertyName: type
              mapping:
                bar: '#/components/schemas/Bar'
                bin2d: '#/components/schemas/Bin2d'
                binned_residual: '#/components/schemas/BinnedResidual'
                box: '#/components/schemas/Box'
                density: '#/components/schemas/Density'
                ecdf: '#/components/schemas/Ecdf'
                histogram: '#/components/schemas/Histogram'
                jitter: '#/components/schemas/Jitter'
                leverage: '#/components/schemas/Leverage'
                line: '#/components/schemas/Line'
                mosaic: '#/components/schemas/Mosaic'
                qq: '#/components/schemas/QQ'
                residual: '#/components/schemas/Residual'
                roc: '#/components/schemas/Roc'
                scale_location: '#/components/schemas/ScaleLocation'
                scatter: '#/components/schemas/Scatter'
                violin: '#/components/schemas/Violin'
          description: Plots, or only their types. All show the same data among the same nulls.
        nulls:
          title: Nulls
          anyOf:
          - oneOf:
            - $ref: '#/components/schemas/Permute'
            - $ref: '#/components/schemas/Dist'
            - $ref: '#/components/schemas/LinearModel'
            - $ref: '#/components/schemas/GeneralizedLinearModel'
            - $ref: '#/components/schemas/LinearMixedModel'
            - $ref: '#/components/schemas/Arima'
            - $ref: '#/components/schemas/Draws'
            discriminator:
              propertyName: type
              mapping:
                arima: '#/components/schemas/Arima'
                dist: '#/components/schemas/Dist'
                draws: '#/components/schemas/Draws'
                glm: '#/components/schemas/GeneralizedLinearModel'
                lm: '#/components/schemas/LinearModel'
                lmer: '#/components/schemas/LinearMixedModel'
                permute: '#/components/schemas/Permute'
          - type: 'null'
          description: By default, those that suit the model.
        grid:
          title: Grid
          anyOf:
          - maxLength: 200
            type: string
          - type: 'null'
          description: Lineups that agree in this and in their settings share their data. By default the
            name.
      additionalProperties: false
    Simulation:
      title: Simulation
      required:
      - model
      - effect
      type: object
      properties:
        model:
          title: Model
          enum:
          - slope
          - group-shift
          - curvature
          - unequal-variance
          - correlated-normal
          type: string
        n:
          title: N
          maxItems: 100
          minItems: 1
          type: array
          items:
            maximum: 100000
            minimum: 6.0
            type: integer
          default:
          - 100
        effect:
          title: Effect
          maxItems: 100
          minItems: 1
          type: array
          items:
            maximum: 1000
            minimum: -1000.0
            type: number
          description: 0 makes the null hypothesis true.
        noise:
          title: Noise
          maxItems: 100
          minItems: 1
          type: array
          items:
            maximum: 1000
            minimum: 0.001
            type: number
          description: The standard deviation of the errors.
          default:
          - 1.0
      additionalProperties: false
      description: Data with the columns x and y. Every combination of the listed values is simulated.
    StatedFacts:
      title: StatedFacts
      type: object
      properties:
        nulls:
          title: Nulls
          enum:
          - exact
          - approximate
          - supplied
          type: string
          default: supplied
        null_true:
          title: Null True
          anyOf:
          - type: boolean
          - type: 'null'
        conventional_test:
          title: Conventional Test
          anyOf:
          - maxLength: 200
            minLength: 1
            pattern: ^[^\x00-\x1f]*$
            type: string
          - type: 'null'
        conventional_p:
          title: Conventional P
          anyOf:
          - maximum: 1
            minimum: 0.0
            type: number
          - type: 'null'
        difficulty:
          title: Difficulty
          anyOf:
          - type: number
          - type: 'null'
        rows_dropped:
          title: Rows Dropped
          anyOf:
          - exclusiveMaximum: 2147483648.0
            minimum: 0.0
            type: integer
          - type: 'null'
      additionalProperties: false
      description: What the image's maker knows of it. Results and exports show it; observers never see
        it.
    Violin:
      title: Violin
      required:
      - type
      type: object
      properties:
        color:
          title: Color
          anyOf:
          - maxLength: 200
            minLength: 1
            pattern: ^[^\x00-\x1f]*$
            type: string
          - type: 'null'
          description: A column whose groups each get a colour. It may be spelled `colour`.
        x:
          title: X
          anyOf:
          - maxLength: 200
            minLength: 1
            pattern: ^[^\x00-\x1f]*$
            type: string
          - type: 'null'
          description: The column of groups, text or numbers; by default all rows are one group.
        y:
          title: Y
          maxLength: 200
          minLength: 1
          pattern: ^[^\x00-\x1f]*$
          type: string
          description: By default a model's residuals.
          default: .resid
        log_y:
          title: Log Y
          type: boolean
          default: false
        type:
          title: Type
          type: string
          const: violin
        adjust:
          title: Adjust
          maximum: 20
          minimum: 0.05
          type: number
          description: Multiplies the bandwidth.
          default: 1
      additionalProperties: false
      description: The density of `y` for each group in `x`, over the group's own range, with its median.
    Webhook:
      title: Webhook
      required:
      - url
      - secret
      type: object
      properties:
        url:
          title: Url
          minLength: 1
          type: string
          format: uri
        secret:
          title: Secret
          maxLength: 200
          minLength: 1
          pattern: ^[^\x00-\x1f]*$
          type: string
          description: Signs each event, as Standard Webhooks specifies. No reply holds it.
      additionalProperties: false
    WindowSize:
      title: WindowSize
      type: object
      properties:
        width:
          title: Width
          maximum: 100000
          minimum: 0.0
          type: integer
          default: 0
        height:
          title: Height
          maximum: 100000
          minimum: 0.0
          type: integer
          default: 0
      additionalProperties: false
      description: In CSS pixels.
    DefinitionSummary:
      title: DefinitionSummary
      required:
      - lineups
      - observers_needed
      - sample
      - notes
      type: object
      properties:
        lineups:
          title: Lineups
          type: object
          additionalProperties:
            type: integer
        observers_needed:
          title: Observers Needed
          type: integer
        sample:
          title: Sample
          type: array
          items:
            $ref: '#/components/schemas/Row'
        notes:
          title: Notes
          type: array
          items:
            type: string
    Row:
      title: Row
      required:
      - lineups
      type: object
      properties:
        arm:
          title: Arm
          anyOf:
          - type: string
          - type: 'null'
        lineups:
          title: Lineups
          type: array
          items:
            type: string
      description: The test and Rorschach lineups that one observer is given, in order.
    Page_Experiment_:
      title: Page[Experiment]
      required:
      - items
      - total
      - next_offset
      type: object
      properties:
        items:
          title: Items
          type: array
          items:
            $ref: '#/components/schemas/Experiment'
        total:
          title: Total
          type: integer
        next_offset:
          title: Next Offset
          anyOf:
          - type: integer
          - type: 'null'
    Experiment:
      title: Experiment
      required:
      - id
      - title
      - state
      - error
      - simulated
      - study_code
      - preview_code
      - evaluations_per_lineup
      - observers_needed
      - created_at
      - software
      - has_webhooks
      - platform
      - progress
      - study_url
      - preview_url
      type: object
      properties:
        id:
          title: Id
          type: string
        title:
          title: Title
          type: string
        state:
          title: State
          enum:
          - rendering
          - open
          - paused
          - closed
          - failed
          type: string
        error:
          title: Error
          anyOf:
          - type: string
          - type: 'null'
        simulated:
          title: Simulated
          type: boolean
        study_code:
          title: Study Code
          type: string
        preview_code:
          title: Preview Code
          type: string
        evaluations_per_lineup:
          title: Evaluations Per Lineup
          type: integer
        observers_needed:
          title: Observers Needed
          type: integer
        created_at:
          title: Created At
          type: string
          format: date-time
        software:
          title: Software
          anyOf:
          - type: object
            additionalProperties:
              type: string
          - type: 'null'
        has_webhooks:
          title: Has Webhooks
          type: boolean
        platform:
          title: Platform
          type: string
        progress:
          $ref: '#/components/schemas/Progress'
        study_url:
          title: Study Url
          type: string
          readOnly: true
        preview_url:
          title: Preview Url
          type: string
          description: The study as observers see it; nothing answered here counts.
          readOnly: true
    ExperimentChange:
      title: ExperimentChange
      type: object
      properties:
        state:
          title: State
          anyOf:
          - enum:
            - open
            - paused
            - closed
            type: string
          - type: 'null'
          description: Pausing turns newcomers away. Closing makes every lineup final, and cannot be undone.
        evaluations_per_lineup:
          title: Evaluations Per Lineup
          anyOf:
          - maximum: 1000000
            minimum: 1.0
            type: integer
          - type: string
            const: all
          - type: 'null'
          description: A higher K. Results that already had evaluations are marked as amended.
        machine_observer:
          title: Machine Observer
          anyOf:
          - type: boolean
          - type: 'null'
          description: Whether the machine observer is to judge the lineups that it has not yet.
        title:
          title: Title
          anyOf:
          - maxLength: 200
            minLength: 1
            pattern: ^[^\x00-\x1f]*$
            type: string
          - type: 'null'
        question:
          title: Question
          anyOf:
          - maxLength: 20000
            pattern: ^[^\x00]*$
            type: string
          - type: 'null'
          description: A change to this or to the instructions amends the lineups that are half answered.
        page:
          anyOf:
          - $ref: '#/components/schemas/PageChange'
          - type: 'null'
        platform:
          anyOf:
          - $ref: '#/components/schemas/PlatformChange'
          - type: 'null'
        arms:
          title: Arms
          anyOf:
          - type: object
          - type: 'null'
      additionalProperties: false
      description: What is left out stays as it is, at any depth. Each change is recorded.
    ArmChange:
      title: ArmChange
      required:
      - instructions
      type: object
      properties:
        instructions:
          title: Instructions
          maxLength: 20000
          pattern: ^[^\x00]*$
          type: string
      additionalProperties: false
    PageChange:
      title: PageChange
      type: object
      properties:
        consent:
          anyOf:
          - $ref: '#/components/schemas/Consent'
          - type: 'null'
        instructions:
          title: Instructions
          anyOf:
          - maxLength: 20000
            pattern: ^[^\x00]*$
            type: string
          - type: 'null'
        debrief:
          title: Debrief
          anyOf:
          - maxLength: 20000
            pattern: ^[^\x00]*$
            type: string
          - type: 'null'
        texts:
          anyOf:
          - $ref: '#/components/schemas/PageTexts'
          - type: 'null'
      additionalProperties: false
    PlatformChange:
      title: PlatformChange
      required:
      - outcomes
      type: object
      properties:
        outcomes:
          title: Outcomes
          type: object
          additionalProperties:
            $ref: '#/components/schemas/Ending'
      additionalProperties: false
    Changes:
      title: Changes
      required:
      - items
      type: object
      properties:
        items:
          title: Items
          type: array
          items:
            $ref: '#/components/schemas/Change'
    Change:
      title: Change
      required:
      - at
      - field
      - before
      - after
      type: object
      properties:
        at:
          title: At
          type: string
          format: date-time
        field:
          title: Field
          type: string
          description: As a definition has it, such as `page.instructions`. A lineup's follows its name.
        before:
          $ref: '#/components/schemas/JsonValue'
        after:
          $ref: '#/components/schemas/JsonValue'
    JsonValue: {}
    NewKey:
      title: NewKey
      required:
      - id
      - name
      - read_only
      - payments
      - experiments
      - created_at
      - revoked_at
      - key
      type: object
      properties:
        id:
          title: Id
          type: integer
        name:
          title: Name
          type: string
        read_only:
          title: Read Only
          type: boolean
        payments:
          title: Payments
          type: boolean
        experiments:
          title: Experiments
          anyOf:
          - type: array
            items:
              type: string
          - type: 'null'
        created_at:
          title: Created At
          type: string
          format: date-time
        revoked_at:
          title: Revoked At
          anyOf:
          - type: string
            format: date-time
          - type: 'null'
        key:
          title: Key
          type: string
    Rights:
      title: Rights
      type: object
      properties:
        name:
          title: Name
          maxLength: 200
          minLength: 1
          pattern: ^[^\x00-\x1f]*$
          type: string
          default: unnamed
        read_only:
          title: Read Only
          type: boolean
          default: false
        payments:
          title: Payments
          type: boolean
          description: Lets a read-only key see observers' platform ids, as any other key does.
          default: false
        experiments:
          title: Experiments
          anyOf:
          - maxItems: 1000
            minItems: 1
            type: array
            items:
              maxLength: 200
              minLength: 1
              pattern: ^[^\x00-\x1f]*$
              type: string
          - type: 'null'
          description: The ids of the only experiments that it reaches. By default it reaches all.
      additionalProperties: false
    Page_Key_:
      title: Page[Key]
      required:
      - items
      - total
      - next_offset
      type: object
      properties:
        items:
          title: Items
          type: array
          items:
            $ref: '#/components/schemas/Key'
        total:
          title: Total
          type: integer
        next_offset:
          title: Next Offset
          anyOf:
          - type: integer
          - type: 'null'
    Key:
      title: Key
      required:
      - id
      - name
      - read_only
      - payments
      - experiments
      - created_at
      - revoked_at
      type: object
      properties:
        id:
          title: Id
          type: integer
        name:
          title: Name
          type: string
        read_only:
          title: Read Only
          type: boolean
        payments:
          title: Payments
          type: boolean
        experiments:
          title: Experiments
          anyOf:
          - type: array
            items:
              type: string
          - type: 'null'
        created_at:
          title: Created At
          type: string
          format: date-time
        revoked_at:
          title: Revoked At
          anyOf:
          - type: string
            format: date-time
          - type: 'null'
    Page_LineupSummary_:
      title: Page[LineupSummary]
      required:
      - items
      - total
      - next_offset
      type: object
      properties:
        items:
          title: Items
          type: array
          items:
            $ref: '#/components/schemas/LineupSummary'
        total:
          title: Total
          type: integer
        next_offset:
          title: Next Offset
          anyOf:
          - type: integer
          - type: 'null'
    Layout:
      title: Layout
      required:
      - width
      - height
      - rectangles
      type: object
      properties:
        width:
          title: Width
          type: integer
        height:
          title: Height
          type: integer
        rectangles:
          title: Rectangles
          type: array
          items:
            $ref: '#/components/schemas/Rectangle'
    LineupSummary:
      title: LineupSummary
      required:
      - name
      - role
      - panels
      - fresh_nulls
      - factors
      - data_key
      - evaluations
      - evaluations_wanted
      - retired_at
      - layout
      - image_url
      type: object
      properties:
        name:
          title: Name
          type: string
        role:
          title: Role
          enum:
          - test
          - rorschach
          - check
          - practice
          - example
          type: string
        panels:
          title: Panels
          type: integer
        fresh_nulls:
          title: Fresh Nulls
          type: boolean
        factors:
          title: Factors
          type: object
        data_key:
          title: Data Key
          type: string
        evaluations:
          title: Evaluations
          type: integer
        evaluations_wanted:
          title: Evaluations Wanted
          anyOf:
          - type: integer
          - type: 'null'
        retired_at:
          title: Retired At
          anyOf:
          - type: string
            format: date-time
          - type: 'null'
        layout:
          anyOf:
          - $ref: '#/components/schemas/Layout'
          - type: 'null'
        image_url:
          title: Image Url
          anyOf:
          - type: string
          - type: 'null'
          description: Null until the lineup is drawn.
          readOnly: true
      description: Nothing here tells where the data is, so a researcher can look at a lineup blind.
    Rectangle:
      title: Rectangle
      required:
      - x
      - y
      - width
      - height
      type: object
      properties:
        x:
          title: X
          type: integer
        y:
          title: Y
          type: integer
        width:
          title: Width
          type: integer
        height:
          title: Height
          type: integer
      description: In image pixels, from the top left corner.
    MoreLineups:
      title: MoreLineups
      required:
      - lineups
      type: object
      properties:
        lineups:
          title: Lineups
          maxItems: 20000
          minItems: 1
          type: array
          items:
            oneOf:
            - $ref: '#/components/schemas/ImageLineup'
            - $ref: '#/components/schemas/PanelDataLineup'
            - $ref: '#/components/schemas/PanelImagesLineup'
            - $ref: '#/components/schemas/SimulatedLineup'
            - $ref: '#/components/schemas/GeneratedLineup'
      additionalProperties: false
    LineupChange:
      title: LineupChange
      type: object
      properties:
        retired:
          title: Retired
          anyOf:
          - type: boolean
            const: true
          - type: 'null'
          description: Show it to nobody else. It is final with the evaluations that it has, for good.
        evaluations_per_lineup:
          title: Evaluations Per Lineup
          anyOf:
          - maximum: 1000000
            minimum: 1.0
            type: integer
          - type: string
            const: all
          - type: 'null'
          description: A higher K for this lineup alone.
      additionalProperties: false
    LineupAnswer:
      title: LineupAnswer
      required:
      - data_panel
      type: object
      properties:
        data_panel:
          title: Data Panel
          type: array
          items:
            type: integer
    Page_ImageAnswer_:
      title: Page[ImageAnswer]
      required:
      - items
      - total
      - next_offset
      type: object
      properties:
        items:
          title: Items
          type: array
          items:
            $ref: '#/components/schemas/ImageAnswer'
        total:
          title: Total
          type: integer
        next_offset:
          title: Next Offset
          anyOf:
          - type: integer
          - type: 'null'
    ImageAnswer:
      title: ImageAnswer
      required:
      - lineup
      - role
      - data_panel
      - null_true
      - image_url
      type: object
      properties:
        lineup:
          title: Lineup
          type: string
        role:
          title: Role
          enum:
          - test
          - rorschach
          - check
          - practice
          - example
          type: string
        data_panel:
          title: Data Panel
          type: array
          items:
            type: integer
        null_true:
          title: Null True
          anyOf:
          - type: boolean
          - type: 'null'
        image_url:
          title: Image Url
          type: string
          readOnly: true
    Page_ObserverSummary_:
      title: Page[ObserverSummary]
      required:
      - items
      - total
      - next_offset
      type: object
      properties:
        items:
          title: Items
          type: array
          items:
            $ref: '#/components/schemas/ObserverSummary'
        total:
          title: Total
          type: integer
        next_offset:
          title: Next Offset
          anyOf:
          - type: integer
          - type: 'null'
    ObserverSummary:
      title: ObserverSummary
      required:
      - observer
      - progress
      - standing
      - excluded_reason
      - analysed
      - arm
      - responses
      - consent_version
      - arrived_at
      - finished_at
      - erased_at
      type: object
      properties:
        observer:
          title: Observer
          type: string
        progress:
          title: Progress
          enum:
          - at_work
          - dropped_out
          - completed
          - failed_practice
          - study_full
          type: string
        standing:
          title: Standing
          enum:
          - pending
          - passed
          - failed_checks
          - too_fast
          - failed_practice
          - withdrawn
          type: string
        excluded_reason:
          title: Excluded Reason
          anyOf:
          - type: string
          - type: 'null'
        analysed:
          title: Analysed
          type: boolean
        arm:
          title: Arm
          anyOf:
          - type: string
          - type: 'null'
        responses:
          title: Responses
          type: integer
        consent_version:
          title: Consent Version
          anyOf:
          - type: string
          - type: 'null'
        arrived_at:
          title: Arrived At
          type: string
          format: date-time
        finished_at:
          title: Finished At
          anyOf:
          - type: string
            format: date-time
          - type: 'null'
        erased_at:
          title: Erased At
          anyOf:
          - type: string
            format: date-time
          - type: 'null'
    ExclusionByHand:
      title: ExclusionByHand
      required:
      - reason
      type: object
      properties:
        reason:
          title: Reason
          maxLength: 200
          minLength: 1
          pattern: ^[^\x00-\x1f]*$
          type: string
      additionalProperties: false
    Erasure:
      title: Erasure
      type: object
      properties:
        observer:
          title: Observer
          anyOf:
          - maxLength: 200
            minLength: 1
            pattern: ^[^\x00-\x1f]*$
            type: string
          - type: 'null'
        external_id:
          title: External Id
          anyOf:
          - maxLength: 200
            minLength: 1
            pattern: ^[^\x00-\x1f]*$
            type: string
          - type: 'null'
        withdraw:
          title: Withdraw
          type: boolean
          description: Delete their choices too.
          default: false
      additionalProperties: false
      description: Name the person by one of `observer` and `external_id`.
    Erased:
      title: Erased
      required:
      - erased
      type: object
      properties:
        erased:
          title: Erased
          type: integer
    Participation:
      title: Participation
      required:
      - external_id
      type: object
      properties:
        external_id:
          title: External Id
          type: string
        observer:
          title: Observer
          anyOf:
          - type: string
          - type: 'null'
          description: The pseudonym that exports use.
        outcome:
          title: Outcome
          enum:
          - completed
          - failed_practice
          - study_full
          - unfinished
          - unknown
          type: string
          default: unknown
        completed:
          title: Completed
          type: boolean
          description: They answered everything that they were given, and are due their pay.
          default: false
        analysed:
          title: Analysed
          type: boolean
          default: false
        code:
          title: Code
          anyOf:
          - type: string
          - type: 'null'
          description: The completion code that they were shown.
        arrived_at:
          title: Arrived At
          anyOf:
          - type: string
            format: date-time
          - type: 'null'
        finished_at:
          title: Finished At
          anyOf:
          - type: string
            format: date-time
          - type: 'null'
        withdrawn:
          title: Withdrawn
          type: boolean
          description: They returned their submission or revoked their consent, so no export has their
            answers.
          default: false
        parameters:
          title: Parameters
          type: object
          additionalProperties:
            type: string
          description: What the study kept of their link.
          default: {}
    Approvals:
      title: Approvals
      required:
      - approve
      - paste
      - already_approved
      - withdrawn
      - review
      type: object
      properties:
        approve:
          title: Approve
          type: array
          items:
            type: string
          description: Finished here and awaiting review there, whatever code they entered.
        paste:
          title: Paste
          type: string
          description: The same ids, for Prolific's bulk approval.
        already_approved:
          title: Already Approved
          type: integer
        withdrawn:
          title: Withdrawn
          type: array
          items:
            type: string
          description: They returned their submission or revoked their consent, and are yet to be erased.
        review:
          title: Review
          type: array
          items:
            $ref: '#/components/schemas/Discrepancy'
          description: Where the two records disagree, for you to decide.
    Discrepancy:
      title: Discrepancy
      required:
      - participant_id
      - prolific_status
      - reason
      type: object
      properties:
        participant_id:
          title: Participant Id
          type: string
        prolific_status:
          title: Prolific Status
          anyOf:
          - type: string
          - type: 'null'
        reason:
          title: Reason
          type: string
    Picture:
      title: Picture
      required:
      - width
      - height
      - rectangles
      - id
      - new
      type: object
      properties:
        width:
          title: Width
          type: integer
        height:
          title: Height
          type: integer
        rectangles:
          title: Rectangles
          type: array
          items:
            $ref: '#/components/schemas/Rectangle'
        id:
          title: Id
          type: string
        new:
          title: New
          type: boolean
    DeletedPictures:
      title: DeletedPictures
      required:
      - deleted
      type: object
      properties:
        deleted:
          title: Deleted
          type: integer
    Plan:
      title: Plan
      required:
      - method
      - level
      - evaluations_per_lineup
      - evaluations_needed
      - power
      - odds_ratio
      - power_is_simulated
      - critical_picks
      - evaluations_expected
      - observers
      - lineups_per_observer
      - minutes_per_observer
      - pay_per_observer
      - cost
      - notes
      type: object
      properties:
        method:
          title: Method
          enum:
          - majumder
          - rank
          - beta_binomial
          - scenario3
          - worst_case
          - guarded
          type: string
        level:
          title: Level
          type: number
        evaluations_per_lineup:
          title: Evaluations Per Lineup
          type: integer
          description: 'K: as given, or else `evaluations_needed`. The figures below are for this K.'
        evaluations_needed:
          title: Evaluations Needed
          anyOf:
          - type: integer
          - type: 'null'
          description: The smallest K that has the power wanted. Null if none up to 500 has.
        power:
          title: Power
          type: number
          description: Of a lineup's verdict, or with `versus` of the comparison, by a normal approximation.
        odds_ratio:
          title: Odds Ratio
          anyOf:
          - type: number
          - type: 'null'
          description: 'With `versus`: what the two rates come to for a typical observer and data set.'
        power_is_simulated:
          title: Power Is Simulated
          type: boolean
          description: True for the verdicts `guarded` and `rank`, where it is good to about 0.01.
        critical_picks:
          title: Critical Picks
          anyOf:
          - type: integer
          - type: 'null'
          description: The fewest picks of the data that can be significant. Null where only its rank
            matters.
        evaluations_expected:
          title: Evaluations Expected
          type: number
          description: 'For each lineup: K, or fewer with early stopping.'
        observers:
          title: Observers
          type: integer
          description: To recruit, if no lineup stops early.
        lineups_per_observer:
          title: Lineups Per Observer
          type: integer
        minutes_per_observer:
          title: Minutes Per Observer
          type: number
        pay_per_observer:
          title: Pay Per Observer
          anyOf:
          - type: number
          - type: 'null'
        cost:
          title: Cost
          anyOf:
          - type: number
          - type: 'null'
          description: Of all observers, with the platform's fee.
        notes:
          title: Notes
          type: array
          items:
            type: string
          description: Why no lineup could be significant, if that is so, with the remedy.
    Recruiting:
      title: Recruiting
      required:
      - study_id
      - status
      - currency
      - reward
      - places
      - taken
      - committed
      - budget
      - withdrawn
      - bonus_payments
      - note
      - error
      - checked_at
      - url
      type: object
      properties:
        study_id:
          title: Study Id
          type: string
        status:
          title: Status
          type: string
          description: Prolific's own word, such as `UNPUBLISHED` or `ACTIVE`.
        currency:
          title: Currency
          type: string
        reward:
          title: Reward
          type: integer
        places:
          title: Places
          type: integer
        taken:
          title: Taken
          type: integer
        committed:
          title: Committed
          type: integer
          description: Prolific's figure for the places and the bonuses so far, with fees and VAT.
        budget:
          title: Budget
          type: integer
        withdrawn:
          title: Withdrawn
          type: integer
          description: How many have returned their submission, and are yet to be erased.
        bonus_payments:
          title: Bonus Payments
          type: array
          items:
            $ref: '#/components/schemas/BonusPayment'
        note:
          title: Note
          anyOf:
          - type: string
          - type: 'null'
          description: Why it is not recruiting all that the lineups need.
        error:
          title: Error
          anyOf:
          - type: string
          - type: 'null'
          description: Why the last look failed.
        checked_at:
          title: Checked At
          anyOf:
          - type: string
            format: date-time
          - type: 'null'
        url:
          title: Url
          type: string
          readOnly: true
      description: Money is in pence or cents.
    BonusPayment:
      title: BonusPayment
      required:
      - id
      - total
      - confirmed
      - sent_at
      - amounts
      type: object
      properties:
        id:
          title: Id
          type: integer
        total:
          title: Total
          type: integer
          description: With fees and VAT.
        confirmed:
          title: Confirmed
          type: boolean
          description: If not, it may or may not have been paid, and waits for you to settle it.
        sent_at:
          title: Sent At
          type: string
          format: date-time
        amounts:
          title: Amounts
          type: object
          additionalProperties:
            type: integer
          description: By participant id.
    Quote:
      title: Quote
      required:
      - summary
      - amount
      - currency
      type: object
      properties:
        summary:
          title: Summary
          type: string
        amount:
          title: Amount
          type: integer
          description: Prolific's figure, in pence or cents, with fees and VAT. If 0, there is nothing
            to do.
        currency:
          title: Currency
          type: string
        done:
          title: Done
          type: boolean
          default: false
        amounts:
          title: Amounts
          type: object
          additionalProperties:
            type: integer
          description: What each person gets, by participant id.
        review:
          title: Review
          type: array
          items:
            $ref: '#/components/schemas/Discrepancy'
          description: Those who get nothing from this call, and need your decision on Prolific.
    Publication:
      title: Publication
      required:
      - budget
      type: object
      properties:
        confirm:
          title: Confirm
          anyOf:
          - exclusiveMaximum: 1000000000.0
            minimum: 0.0
            type: integer
          - type: 'null'
          description: The `amount` of the quote that this call gives without it. Only this spends money.
        budget:
          title: Budget
          exclusiveMaximum: 1000000000.0
          minimum: 0.0
          type: integer
          description: The most that places and bonuses may ever cost together, with fees and VAT.
      additionalProperties: false
    Order:
      title: Order
      type: object
      properties:
        confirm:
          title: Confirm
          anyOf:
          - exclusiveMaximum: 1000000000.0
            minimum: 0.0
            type: integer
          - type: 'null'
          description: The `amount` of the quote that this call gives without it. Only this spends money.
      additionalProperties: false
    Bonus:
      title: Bonus
      type: object
      properties:
        confirm:
          title: Confirm
          anyOf:
          - exclusiveMaximum: 1000000000.0
            minimum: 0.0
            type: integer
          - type: 'null'
          description: The `amount` of the quote that this call gives without it. Only this spends money.
        each:
          title: Each
          exclusiveMaximum: 1000000000.0
          minimum: 0.0
          type: integer
          description: For everyone who finished.
          default: 0
        per_find:
          title: Per Find
          exclusiveMaximum: 1000000000.0
          minimum: 0.0
          type: integer
          description: For each test lineup in which they found the data.
          default: 0
      additionalProperties: false
    Settlement:
      title: Settlement
      required:
      - paid
      type: object
      properties:
        paid:
          title: Paid
          type: boolean
          description: What Prolific's site shows. If false, these people can be paid by the next call.
      additionalProperties: false
    Page_TidyRow_:
      title: Page[TidyRow]
      required:
      - items
      - total
      - next_offset
      type: object
      properties:
        items:
          title: Items
          type: array
          items:
            $ref: '#/components/schemas/TidyRow'
        total:
          title: Total
          type: integer
        next_offset:
          title: Next Offset
          anyOf:
          - type: integer
          - type: 'null'
    TidyRow:
      title: TidyRow
      type: object
      additionalProperties:
        anyOf:
        - type: boolean
        - type: integer
        - type: number
        - type: string
        - type: string
          format: date-time
        - type: 'null'
      description: Values by column name.
    ImportedResponses:
      title: ImportedResponses
      required:
      - rows
      - imported
      - already_stored
      - repeats
      - not_counting
      - set_aside
      - new_observers
      - notes
      type: object
      properties:
        rows:
          title: Rows
          type: integer
        imported:
          title: Imported
          type: integer
        already_stored:
          title: Already Stored
          type: integer
        repeats:
          title: Repeats
          type: integer
        not_counting:
          title: Not Counting
          type: integer
        set_aside:
          title: Set Aside
          type: integer
        new_observers:
          title: New Observers
          type: integer
        notes:
          title: Notes
          type: array
          items:
            type: string
    Results:
      title: Results
      required:
      - up_to_date
      - error
      - simulated
      - lineups
      type: object
      properties:
        up_to_date:
          title: Up To Date
          type: boolean
          description: Whether every response stored before this request is in.
        error:
          title: Error
          anyOf:
          - type: string
          - type: 'null'
          description: Why the analysis gave up, if it did. The next response starts it again.
        simulated:
          title: Simulated
          type: boolean
          description: The observers are simulated.
        lineups:
          title: Lineups
          type: array
          items:
            $ref: '#/components/schemas/LineupResult'
    AdjustedPValues:
      title: AdjustedPValues
      required:
      - holm
      - benjamini_hochberg
      type: object
      properties:
        holm:
          title: Holm
          type: number
        benjamini_hochberg:
          title: Benjamini Hochberg
          type: number
        basis:
          title: Basis
          type: string
          default: model_based
          const: model_based
    DataPanelResult:
      title: DataPanelResult
      required:
      - panel
      - picks
      - rank
      - least_rank
      type: object
      properties:
        panel:
          title: Panel
          type: integer
        name:
          title: Name
          anyOf:
          - type: string
          - type: 'null'
        picks:
          title: Picks
          type: number
        rank:
          title: Rank
          type: number
          description: Its rank p-value against the null panels alone.
        least_rank:
          title: Least Rank
          type: number
          description: 'The least that `rank` can be: it is this if the panel drew more picks than every
            null.'
    Facts:
      title: Facts
      type: object
      properties:
        nulls:
          title: Nulls
          anyOf:
          - enum:
            - exact
            - approximate
            - supplied
            type: string
          - type: 'null'
        null_true:
          title: Null True
          anyOf:
          - type: boolean
          - type: 'null'
        conventional_test:
          title: Conventional Test
          anyOf:
          - type: string
          - type: 'null'
        conventional_p:
          title: Conventional P
          anyOf:
          - type: number
          - type: 'null'
        difficulty:
          title: Difficulty
          anyOf:
          - type: number
          - type: 'null'
        rows_dropped:
          title: Rows Dropped
          anyOf:
          - type: integer
          - type: 'null'
        machine_p:
          title: Machine P
          anyOf:
          - type: number
          - type: 'null'
        machine_nulls:
          title: Machine Nulls
          anyOf:
          - type: integer
          - type: 'null'
        machine_finding:
          title: Machine Finding
          anyOf:
          - type: string
          - type: 'null'
      description: What is learnt in making a lineup. Results and exports show it; observers never see
        it.
    LineupResult:
      title: LineupResult
      required:
      - name
      - role
      - panels
      - data_panel
      - evaluations
      - evaluations_wanted
      - picks
      - panel_picks
      - p_values
      - alpha
      - alpha_source
      - p_value
      - method
      - level
      - basis
      - approximate_nulls
      - final
      - significant
      - amended
      - least_p_value
      - data_found
      - explanation
      - stopped_early
      - evaluations_saved
      - by_data_panel
      - fresh_nulls
      - factors
      - facts
      type: object
      properties:
        name:
          title: Name
          type: string
        role:
          title: Role
          enum:
          - test
          - rorschach
          - check
          - practice
          - example
          type: string
        panels:
          title: Panels
          type: integer
        data_panel:
          title: Data Panel
          type: array
          items:
            type: integer
          description: Empty for a Rorschach lineup, with fresh nulls, and where the position is not known.
        targets:
          title: Targets
          type: object
          additionalProperties:
            type: integer
          description: The data panels by name, if they have names.
        evaluations:
          title: Evaluations
          type: integer
        evaluations_wanted:
          title: Evaluations Wanted
          anyOf:
          - type: integer
          - type: 'null'
          description: K. Null for a file that does not state it.
        picks:
          title: Picks
          type: number
          description: Of the data panel. An answer with s picks gives each 1/s.
        panel_picks:
          title: Panel Picks
          type: array
          items:
            type: number
          description: Empty where a file says only who found the data.
        p_values:
          title: P Values
          type: object
          additionalProperties:
            anyOf:
            - type: number
            - type: 'null'
          description: Every method's, null where it does not apply.
        alpha:
          title: Alpha
          anyOf:
          - type: number
          - type: 'null'
        alpha_source:
          title: Alpha Source
          anyOf:
          - enum:
            - estimated
            - default
            - fixed
            type: string
          - type: 'null'
        p_value:
          title: P Value
          anyOf:
          - type: number
          - type: 'null'
          description: 'The verdict''s: that of `method`.'
        method:
          title: Method
          enum:
          - majumder
          - rank
          - beta_binomial
          - scenario3
          - worst_case
          - guarded
          type: string
        level:
          title: Level
          type: number
        basis:
          title: Basis
          enum:
          - exact
          - model_based
          type: string
          description: Whether the verdict holds its level for any crowd, or rests on a model of the observers.
        approximate_nulls:
          title: Approximate Nulls
          type: boolean
          description: The null panels are only nearly exchangeable with the data, so no verdict is quite
            exact.
        final:
          title: Final
          type: boolean
        significant:
          title: Significant
          anyOf:
          - type: boolean
          - type: 'null'
          description: Whether `p_value` ≤ `level`. Null until `final`, and where there is no p-value.
        amended:
          title: Amended
          type: array
          items:
            type: string
          description: What was changed after answers had come in, such as `closed_early` or `k_raised`.
        least_p_value:
          title: Least P Value
          anyOf:
          - type: number
          - type: 'null'
          description: 'The least that `p_value` could be, had every pick gone to the data. Of several
            data panels,

            only those that were picked at all are counted. Null where there is no p-value.'
        data_found:
          title: Data Found
          anyOf:
          - type: boolean
          - type: 'null'
          description: 'Whether it is significant, or else a data panel drew more picks than every null
            panel (with

            fresh nulls, every pick). This is no test. Null where `significant` is.'
        explanation:
          title: Explanation
          anyOf:
          - type: string
          - type: 'null'
          description: In words, where the data were found without significance, or the level is out of
            reach.
        stopped_early:
          title: Stopped Early
          type: boolean
        evaluations_saved:
          title: Evaluations Saved
          type: integer
        by_data_panel:
          title: By Data Panel
          type: array
          items:
            $ref: '#/components/schemas/DataPanelResult'
          description: Only where there are several.
        adjusted:
          anyOf:
          - $ref: '#/components/schemas/AdjustedPValues'
          - type: 'null'
          description: '`p_value` adjusted for all the lineups that have one. Null under early stopping.'
        fresh_nulls:
          title: Fresh Nulls
          type: boolean
        factors:
          title: Factors
          type: object
        facts:
          $ref: '#/components/schemas/Facts'
    FittedModels:
      title: FittedModels
      required:
      - up_to_date
      - as_of
      - error
      - simulated
      - models
      type: object
      properties:
        up_to_date:
          title: Up To Date
          type: boolean
          description: Whether every response stored before this request is in. If not, a fit is under
            way.
        as_of:
          title: As Of
          anyOf:
          - type: string
            format: date-time
          - type: 'null'
          description: When the responses were read. Null until the first fit is done.
        error:
          title: Error
          anyOf:
          - type: string
          - type: 'null'
          description: Why the last attempt to fit failed, if it did.
        simulated:
          title: Simulated
          type: boolean
          description: The observers are simulated.
        models:
          anyOf:
          - $ref: '#/components/schemas/Models'
          - type: 'null'
    Comparison:
      title: Comparison
      required:
      - factor
      - within
      - adjusted_for
      - contrasts
      - estimates
      - test
      - interactions
      - answers
      - observers
      - data_sets
      - variances
      - log_likelihood
      - singular
      - separated
      - notes
      - data_set_column
      - time
      - targets
      type: object
      properties:
        status:
          title: Status
          type: string
          default: fitted
          const: fitted
        factor:
          title: Factor
          type: string
        within:
          title: Within
          anyOf:
          - type: string
          - type: 'null'
          description: As asked, or else the factor with the strongest interaction, if one is significant.
        adjusted_for:
          title: Adjusted For
          type: array
          items:
            type: string
        contrasts:
          title: Contrasts
          type: array
          items:
            $ref: '#/components/schemas/Contrast'
          description: Those within levels come first. Unless `within` was asked for, the pooled ones
            follow.
        estimates:
          title: Estimates
          type: array
          items:
            $ref: '#/components/schemas/Estimate'
        test:
          anyOf:
          - $ref: '#/components/schemas/Test'
          - type: 'null'
          description: Of the factor, in the model with no interaction.
        interactions:
          title: Interactions
          type: array
          items:
            $ref: '#/components/schemas/Test'
          description: With each other factor in turn. Their p-values are adjusted for each other, by
            Holm.
        answers:
          title: Answers
          type: integer
        observers:
          title: Observers
          type: integer
        data_sets:
          title: Data Sets
          type: integer
        variances:
          title: Variances
          type: object
          additionalProperties:
            type: number
          description: Of the intercepts of `observer` and `data_set`, and for time the `residual`.
        log_likelihood:
          title: Log Likelihood
          type: number
        singular:
          title: Singular
          type: boolean
          description: A variance is estimated as 0.
        separated:
          title: Separated
          type: boolean
          description: Some odds are 0 or infinite.
        notes:
          title: Notes
          type: array
          items:
            type: string
          description: What to know before leaning on the contrasts.
        data_set_column:
          title: Data Set Column
          type: string
          description: The column that says which lineups share data. With `lineup`, none do.
        time:
          title: Time
          anyOf:
          - $ref: '#/components/schemas/OutcomeModel'
          - $ref: '#/components/schemas/NotFitted'
          description: The linear model of log seconds.
        targets:
          title: Targets
          type: object
          additionalProperties:
            anyOf:
            - $ref: '#/components/schemas/OutcomeModel'
            - $ref: '#/components/schemas/NotFitted'
          description: 'Under `trend against cluster`: the odds of trend, in answers with just one of
            the two.'
      description: The model of whether an answer includes a data panel.
    Contrast:
      title: Contrast
      required:
      - within
      - level
      - baseline
      type: object
      properties:
        within:
          title: Within
          anyOf:
          - type: string
          - type: 'null'
          description: A level of the model's `within`, or null for all levels together.
        level:
          title: Level
          type: string
        baseline:
          title: Baseline
          type: string
        odds_ratio:
          title: Odds Ratio
          anyOf:
          - type: number
          - type: 'null'
          description: Above 1, the outcome is likelier at `level` than at `baseline`. Null in a model
            of time.
        time_ratio:
          title: Time Ratio
          anyOf:
          - type: number
          - type: 'null'
          description: 'In a model of time: above 1, answers take longer at `level`.'
        low:
          title: Low
          anyOf:
          - type: number
          - type: 'null'
        high:
          title: High
          anyOf:
          - type: number
          - type: 'null'
          description: The 95% interval.
        standard_error:
          title: Standard Error
          anyOf:
          - type: number
          - type: 'null'
          description: Of the ratio's logarithm.
        p_value:
          title: P Value
          anyOf:
          - type: number
          - type: 'null'
        holm:
          title: Holm
          anyOf:
          - type: number
          - type: 'null'
          description: 'Adjusted for the other contrasts: those within levels, or those for all together.'
      description: Its numbers are null where the answers do not determine them; the model's notes say
        why.
    Crowd:
      title: Crowd
      required:
      - observers
      - flagged
      - repeating
      - responses_each
      type: object
      properties:
        observers:
          title: Observers
          type: integer
        flagged:
          title: Flagged
          type: integer
        repeating:
          title: Repeating
          type: integer
          description: Those with the flag `repeated_lineup`.
        responses_each:
          title: Responses Each
          maxItems: 2
          minItems: 2
          type: array
          prefixItems:
          - type: integer
          - type: integer
          description: The fewest and the most.
      description: The observers together, whether or not they count.
    DetectionRate:
      title: DetectionRate
      required:
      - level
      - evaluations
      - observers
      - lineups
      - pick_share
      - visual_power
      type: object
      properties:
        level:
          title: Level
          type: string
        evaluations:
          title: Evaluations
          type: integer
        observers:
          title: Observers
          type: integer
        lineups:
          title: Lineups
          type: integer
        pick_share:
          $ref: '#/components/schemas/RateEstimate'
          description: 'x/K: an answer of s picks gives each 1/s, and one of none gives every panel 1/m.'
        visual_power:
          $ref: '#/components/schemas/RateEstimate'
          description: The mean of detected · (m − s)/(m − 1), as nullabor's `visual_power`.
    Estimate:
      title: Estimate
      required:
      - within
      - level
      - answers
      - observed
      type: object
      properties:
        within:
          title: Within
          anyOf:
          - type: string
          - type: 'null'
        level:
          title: Level
          type: string
        answers:
          title: Answers
          type: integer
        observed:
          title: Observed
          type: number
          description: The share of these answers with the outcome, or the geometric mean of their seconds.
        fitted:
          title: Fitted
          anyOf:
          - type: number
          - type: 'null'
          description: The odds, or the seconds, of a typical observer and data set, averaged over other
            factors.
        low:
          title: Low
          anyOf:
          - type: number
          - type: 'null'
        high:
          title: High
          anyOf:
          - type: number
          - type: 'null'
        standard_error:
          title: Standard Error
          anyOf:
          - type: number
          - type: 'null'
          description: Of its logarithm.
    ExclusionStep:
      title: ExclusionStep
      required:
      - rule
      - removed
      - responses_left
      - observers_left
      type: object
      properties:
        rule:
          title: Rule
          anyOf:
          - enum:
            - failed_practice
            - failed_checks
            - too_fast
            - withdrawn
            - by_hand
            - excluded
            - dropped_out
            - pending
            - practice
            - check
            - repeat
            - surplus
            - other
            type: string
          - type: string
            const: received
        removed:
          title: Removed
          type: integer
          description: Responses.
        responses_left:
          title: Responses Left
          type: integer
        observers_left:
          title: Observers Left
          type: integer
    Mention:
      title: Mention
      required:
      - text
      - answers
      - pick_share
      type: object
      properties:
        text:
          title: Text
          type: string
        answers:
          title: Answers
          type: integer
        pick_share:
          title: Pick Share
          anyOf:
          - type: number
          - type: 'null'
          description: Their mean x/K, on the lineups that have a data panel.
    Mentions:
      title: Mentions
      required:
      - answers
      - distinct
      - commonest
      type: object
      properties:
        answers:
          title: Answers
          type: integer
        distinct:
          title: Distinct
          type: integer
        commonest:
          title: Commonest
          type: array
          items:
            $ref: '#/components/schemas/Mention'
    Models:
      title: Models
      required:
      - stopped_early
      - overall
      - detection_rates
      - target_rates
      - comparison
      - power_curves
      - skill
      - timing
      - timing_by_lineup
      - confidence
      - reasons
      - observers
      - crowd
      - exclusions
      type: object
      properties:
        stopped_early:
          title: Stopped Early
          type: boolean
          description: A stopping rule was in force, which biases the detection rates and the skill model.
        overall:
          anyOf:
          - $ref: '#/components/schemas/DetectionRate'
          - type: 'null'
          description: Null until a lineup with a data panel has an evaluation.
        detection_rates:
          title: Detection Rates
          type: object
          additionalProperties:
            type: array
            items:
              $ref: '#/components/schemas/DetectionRate'
          description: By `lineup`, and by each factor that has 500 levels at most.
        target_rates:
          title: Target Rates
          type: object
          additionalProperties:
            type: object
            additionalProperties:
              type: array
              items:
                $ref: '#/components/schemas/DetectionRate'
          description: 'For each named data panel, as if it were the only one: under `all`, and by each
            factor.'
        comparison:
          title: Comparison
          anyOf:
          - $ref: '#/components/schemas/Comparison'
          - $ref: '#/components/schemas/NotFitted'
        power_curves:
          title: Power Curves
          type: array
          items:
            $ref: '#/components/schemas/PowerCurve'
        skill:
          title: Skill
          anyOf:
          - $ref: '#/components/schemas/SkillModel'
          - $ref: '#/components/schemas/NotFitted'
        timing:
          anyOf:
          - $ref: '#/components/schemas/Timing'
          - type: 'null'
        timing_by_lineup:
          title: Timing By Lineup
          type: object
          additionalProperties:
            $ref: '#/components/schemas/Timing'
        confidence:
          anyOf:
          - $ref: '#/components/schemas/Mentions'
          - type: 'null'
        reasons:
          anyOf:
          - $ref: '#/components/schemas/Mentions'
          - type: 'null'
        observers:
          title: Observers
          type: array
          items:
            $ref: '#/components/schemas/ObserverQuality'
        crowd:
          $ref: '#/components/schemas/Crowd'
        exclusions:
          title: Exclusions
          type: array
          items:
            $ref: '#/components/schemas/ExclusionStep'
    NotFitted:
      title: NotFitted
      required:
      - status
      - reason
      type: object
      properties:
        status:
          title: Status
          enum:
          - not_applicable
          - refused
          - not_identified
          - not_converged
          type: string
        reason:
          title: Reason
          type: string
    ObserverQuality:
      title: ObserverQuality
      required:
      - observer
      - responses
      - counted
      - median_seconds
      - checks
      - checks_failed
      - flags
      type: object
      properties:
        observer:
          title: Observer
          type: string
        responses:
          title: Responses
          type: integer
        counted:
          title: Counted
          type: integer
        median_seconds:
          title: Median Seconds
          anyOf:
          - type: number
          - type: 'null'
        checks:
          title: Checks
          type: integer
        checks_failed:
          title: Checks Failed
          type: integer
        flags:
          title: Flags
          type: array
          items:
            enum:
            - failed_check
            - fast
            - same_choice
            - repeated_lineup
            type: string
          description: '`fast`: a median time under a quarter of everyone''s. `same_choice`: the same
            panels in 80%

            of their answers. Both take five answers.'
    ObserverSkill:
      title: ObserverSkill
      required:
      - observer
      - evaluations
      - slope
      - sd
      type: object
      properties:
        observer:
          title: Observer
          type: string
        evaluations:
          title: Evaluations
          type: integer
        slope:
          title: Slope
          type: number
          description: 'δ + τ: its mean given this observer''s answers.'
        sd:
          title: Sd
          type: number
    OutcomeModel:
      title: OutcomeModel
      required:
      - factor
      - within
      - adjusted_for
      - contrasts
      - estimates
      - test
      - interactions
      - answers
      - observers
      - data_sets
      - variances
      - log_likelihood
      - singular
      - separated
      - notes
      type: object
      properties:
        status:
          title: Status
          type: string
          default: fitted
          const: fitted
        factor:
          title: Factor
          type: string
        within:
          title: Within
          anyOf:
          - type: string
          - type: 'null'
          description: As asked, or else the factor with the strongest interaction, if one is significant.
        adjusted_for:
          title: Adjusted For
          type: array
          items:
            type: string
        contrasts:
          title: Contrasts
          type: array
          items:
            $ref: '#/components/schemas/Contrast'
          description: Those within levels come first. Unless `within` was asked for, the pooled ones
            follow.
        estimates:
          title: Estimates
          type: array
          items:
            $ref: '#/components/schemas/Estimate'
        test:
          anyOf:
          - $ref: '#/components/schemas/Test'
          - type: 'null'
          description: Of the factor, in the model with no interaction.
        interactions:
          title: Interactions
          type: array
          items:
            $ref: '#/components/schemas/Test'
          description: With each other factor in turn. Their p-values are adjusted for each other, by
            Holm.
        answers:
          title: Answers
          type: integer
        observers:
          title: Observers
          type: integer
        data_sets:
          title: Data Sets
          type: integer
        variances:
          title: Variances
          type: object
          additionalProperties:
            type: number
          description: Of the intercepts of `observer` and `data_set`, and for time the `residual`.
        log_likelihood:
          title: Log Likelihood
          type: number
        singular:
          title: Singular
          type: boolean
          description: A variance is estimated as 0.
        separated:
          title: Separated
          type: boolean
          description: Some odds are 0 or infinite.
        notes:
          title: Notes
          type: array
          items:
            type: string
          description: What to know before leaning on the contrasts.
    PowerCurve:
      title: PowerCurve
      required:
      - design
      - points
      type: object
      properties:
        design:
          title: Design
          anyOf:
          - type: string
          - type: 'null'
          description: Null for all designs together.
        points:
          title: Points
          type: array
          items:
            $ref: '#/components/schemas/PowerPoint'
    PowerPoint:
      title: PowerPoint
      required:
      - effect
      - lineups
      - pick_share
      - visual
      - conventional
      type: object
      properties:
        effect:
          title: Effect
          type: number
          description: The median size of the effects that this point pools.
        lineups:
          title: Lineups
          type: integer
        pick_share:
          title: Pick Share
          type: number
          description: 'The mean x/K: the power of a single observer.'
        visual:
          anyOf:
          - $ref: '#/components/schemas/Rejections'
          - type: 'null'
          description: By the verdict, among the final lineups.
        conventional:
          anyOf:
          - $ref: '#/components/schemas/Rejections'
          - type: 'null'
          description: By the classical test, at the same level, for one lineup of each data set.
    RateEstimate:
      title: RateEstimate
      required:
      - value
      type: object
      properties:
        value:
          title: Value
          type: number
        percentile:
          title: Percentile
          anyOf:
          - maxItems: 2
            minItems: 2
            type: array
            prefixItems:
            - type: number
            - type: number
          - type: 'null'
        bca:
          title: Bca
          anyOf:
          - maxItems: 2
            minItems: 2
            type: array
            prefixItems:
            - type: number
            - type: number
          - type: 'null'
      description: The 95% intervals are null with under 5 observers, or if they all have the same rate.
    Rejections:
      title: Rejections
      required:
      - lineups
      - rejected
      - share
      - data_sets
      - interval
      type: object
      properties:
        lineups:
          title: Lineups
          type: integer
        rejected:
          title: Rejected
          type: integer
        share:
          title: Share
          type: number
        data_sets:
          title: Data Sets
          type: integer
          description: Among these lineups, by their `data_key`.
        interval:
          title: Interval
          maxItems: 2
          minItems: 2
          type: array
          prefixItems:
          - type: number
          - type: number
          description: Wilson's, at 95%, for a sample as large as `data_sets`.
    SkillModel:
      title: SkillModel
      required:
      - evaluations
      - largest_effect
      - slope
      - slope_se
      - slope_interval
      - slope_variance
      - slope_quantiles
      - observers
      type: object
      properties:
        status:
          title: Status
          type: string
          default: fitted
          const: fitted
        evaluations:
          title: Evaluations
          type: integer
        largest_effect:
          title: Largest Effect
          type: number
        slope:
          title: Slope
          type: number
          description: 'δ: the gain in log odds of detection for each unit of effect, in the typical observer.'
        slope_se:
          title: Slope Se
          type: number
        slope_interval:
          title: Slope Interval
          maxItems: 2
          minItems: 2
          type: array
          prefixItems:
          - type: number
          - type: number
        slope_variance:
          title: Slope Variance
          type: number
          description: 'σ²: how much the slope varies between observers.'
        slope_quantiles:
          title: Slope Quantiles
          type: array
          items:
            type: number
          description: The slopes of up to 25 observers, evenly spaced from the least to the most skilled.
        observers:
          title: Observers
          type: array
          items:
            $ref: '#/components/schemas/ObserverSkill'
    Test:
      title: Test
      required:
      - factor
      - statistic
      - df
      - p_value
      type: object
      properties:
        factor:
          title: Factor
          type: string
        statistic:
          title: Statistic
          type: number
          description: Twice the log of the likelihood ratio.
        df:
          title: Df
          type: integer
        denominator_df:
          title: Denominator Df
          anyOf:
          - type: integer
          - type: 'null'
          description: Where the test compares data sets, it is turned into an F test with these.
        p_value:
          title: P Value
          type: number
    Times:
      title: Times
      required:
      - answers
      - lower_quartile
      - median
      - upper_quartile
      type: object
      properties:
        answers:
          title: Answers
          type: integer
        lower_quartile:
          title: Lower Quartile
          type: number
        median:
          title: Median
          type: number
        upper_quartile:
          title: Upper Quartile
          type: number
      description: In seconds.
    Timing:
      title: Timing
      required:
      - all
      - detected
      - missed
      type: object
      properties:
        all:
          $ref: '#/components/schemas/Times'
        detected:
          anyOf:
          - $ref: '#/components/schemas/Times'
          - type: 'null'
          description: Of the answers that include a data panel.
        missed:
          anyOf:
          - $ref: '#/components/schemas/Times'
          - type: 'null'
          description: Of those that do not, where there was one.
    FittedComparison:
      title: FittedComparison
      required:
      - up_to_date
      - as_of
      - error
      - simulated
      - comparison
      type: object
      properties:
        up_to_date:
          title: Up To Date
          type: boolean
          description: Whether every response stored before this request is in. If not, a fit is under
            way.
        as_of:
          title: As Of
          anyOf:
          - type: string
            format: date-time
          - type: 'null'
          description: When the responses were read. Null until the first fit is done.
        error:
          title: Error
          anyOf:
          - type: string
          - type: 'null'
          description: Why the last attempt to fit failed, if it did.
        simulated:
          title: Simulated
          type: boolean
          description: The observers are simulated.
        comparison:
          title: Comparison
          anyOf:
          - $ref: '#/components/schemas/Comparison'
          - $ref: '#/components/schemas/NotFitted'
          - type: 'null'
    DetectionRates:
      title: DetectionRates
      required:
      - up_to_date
      - as_of
      - error
      - simulated
      type: object
      properties:
        up_to_date:
          title: Up To Date
          type: boolean
          description: Whether every response stored before this request is in. If not, a fit is under
            way.
        as_of:
          title: As Of
          anyOf:
          - type: string
            format: date-time
          - type: 'null'
          description: When the responses were read. Null until the first fit is done.
        error:
          title: Error
          anyOf:
          - type: string
          - type: 'null'
          description: Why the last attempt to fit failed, if it did.
        simulated:
          title: Simulated
          type: boolean
          description: The observers are simulated.
        stopped_early:
          title: Stopped Early
          type: boolean
          description: A stopping rule was in force, which biases the rates.
          default: false
        overall:
          anyOf:
          - $ref: '#/components/schemas/DetectionRate'
          - type: 'null'
        levels:
          title: Levels
          type: array
          items:
            $ref: '#/components/schemas/LevelRate'
    LevelRate:
      title: LevelRate
      required:
      - level
      - evaluations
      - observers
      - lineups
      - pick_share
      - visual_power
      - factors
      type: object
      properties:
        level:
          title: Level
          type: string
        evaluations:
          title: Evaluations
          type: integer
        observers:
          title: Observers
          type: integer
        lineups:
          title: Lineups
          type: integer
        pick_share:
          $ref: '#/components/schemas/RateEstimate'
          description: 'x/K: an answer of s picks gives each 1/s, and one of none gives every panel 1/m.'
        visual_power:
          $ref: '#/components/schemas/RateEstimate'
          description: The mean of detected · (m − s)/(m − 1), as nullabor's `visual_power`.
        factors:
          title: Factors
          type: object
          additionalProperties:
            type: string
          description: The level of each factor in `by`. `level` is these, joined by commas.
    Page_Delivery_:
      title: Page[Delivery]
      required:
      - items
      - total
      - next_offset
      type: object
      properties:
        items:
          title: Items
          type: array
          items:
            $ref: '#/components/schemas/Delivery'
        total:
          title: Total
          type: integer
        next_offset:
          title: Next Offset
          anyOf:
          - type: integer
          - type: 'null'
    Delivery:
      title: Delivery
      required:
      - id
      - type
      - data
      - state
      - attempts
      - error
      - created_at
      - due_at
      - delivered_at
      - host
      type: object
      properties:
        id:
          title: Id
          type: string
          format: uuid
        type:
          title: Type
          enum:
          - observer.finished
          - lineup.final
          - experiment.finished
          type: string
        data:
          title: Data
          type: object
          additionalProperties: true
          description: As it is sent, but for the observer's platform id.
        state:
          title: State
          enum:
          - waiting
          - delivered
          - failed
          type: string
        attempts:
          title: Attempts
          type: integer
        error:
          title: Error
          anyOf:
          - type: string
          - type: 'null'
          description: Why the last attempt failed.
        created_at:
          title: Created At
          type: string
          format: date-time
        due_at:
          title: Due At
          anyOf:
          - type: string
            format: date-time
          - type: 'null'
        delivered_at:
          title: Delivered At
          anyOf:
          - type: string
            format: date-time
          - type: 'null'
        host:
          title: Host
          anyOf:
          - type: string
          - type: 'null'
          description: Of the webhook's address, the rest of which may be a secret.
          readOnly: true
    ObserverReply:
      title: ObserverReply
      anyOf:
      - $ref: '#/components/schemas/ObserverState'
      - $ref: '#/components/schemas/FlatState'
    Completion:
      title: Completion
      required:
      - outcome
      - code
      - redirect_url
      type: object
      properties:
        outcome:
          title: Outcome
          enum:
          - completed
          - failed_practice
          - study_full
          type: string
        code:
          title: Code
          type: string
        redirect_url:
          title: Redirect Url
          anyOf:
          - type: string
          - type: 'null'
          description: Where to send the observer back to.
      additionalProperties: false
    FlatState:
      title: FlatState
      required:
      - token
      - done
      - trial_id
      - image_url
      - panels
      - width
      - height
      - question
      - min_picks
      - max_picks
      - number
      - total
      - outcome
      - code
      - redirect_url
      - feedback
      - instructions_html
      type: object
      properties:
        token:
          title: Token
          type: string
        done:
          title: Done
          type: boolean
        trial_id:
          title: Trial Id
          anyOf:
          - type: string
          - type: 'null'
        image_url:
          title: Image Url
          anyOf:
          - type: string
          - type: 'null'
        panels:
          title: Panels
          anyOf:
          - type: integer
          - type: 'null'
        width:
          title: Width
          anyOf:
          - type: integer
          - type: 'null'
        height:
          title: Height
          anyOf:
          - type: integer
          - type: 'null'
        question:
          title: Question
          anyOf:
          - type: string
          - type: 'null'
        min_picks:
          title: Min Picks
          anyOf:
          - type: integer
          - type: 'null'
        max_picks:
          title: Max Picks
          anyOf:
          - type: integer
          - type: 'null'
        number:
          title: Number
          anyOf:
          - type: integer
          - type: 'null'
        total:
          title: Total
          anyOf:
          - type: integer
          - type: 'null'
        outcome:
          title: Outcome
          anyOf:
          - enum:
            - completed
            - failed_practice
            - study_full
            type: string
          - type: 'null'
        code:
          title: Code
          anyOf:
          - type: string
          - type: 'null'
        redirect_url:
          title: Redirect Url
          anyOf:
          - type: string
          - type: 'null'
        feedback:
          title: Feedback
          anyOf:
          - type: string
          - type: 'null'
          description: The answer to the practice lineup just answered, such as "7".
        instructions_html:
          title: Instructions Html
          anyOf:
          - type: string
          - type: 'null'
      additionalProperties: false
      description: 'With `flat`: the trial''s fields are null once `done`, and the completion''s until
        then.'
    ObserverState:
      title: ObserverState
      required:
      - token
      - trial
      - completion
      - feedback
      - instructions_html
      type: object
      properties:
        token:
          title: Token
          type: string
        trial:
          anyOf:
          - $ref: '#/components/schemas/Trial'
          - type: 'null'
        completion:
          anyOf:
          - $ref: '#/components/schemas/Completion'
          - type: 'null'
        feedback:
          anyOf:
          - $ref: '#/components/schemas/PracticeFeedback'
          - type: 'null'
        instructions_html:
          title: Instructions Html
          anyOf:
          - type: string
          - type: 'null'
          description: On arrival, the instructions of the observer's arm, to show before the first trial.
      additionalProperties: false
      description: Exactly one of `trial` and `completion` is set.
    PracticeFeedback:
      title: PracticeFeedback
      required:
      - answer
      type: object
      properties:
        answer:
          title: Answer
          type: array
          items:
            type: integer
          description: Where the data was in the practice lineup just answered.
      additionalProperties: false
    Trial:
      title: Trial
      required:
      - width
      - height
      - rectangles
      - id
      - image_url
      - panels
      - question
      - min_picks
      - max_picks
      - number
      - total
      type: object
      properties:
        width:
          title: Width
          type: integer
        height:
          title: Height
          type: integer
        rectangles:
          title: Rectangles
          type: array
          items:
            $ref: '#/components/schemas/Rectangle'
        id:
          title: Id
          type: string
        image_url:
          title: Image Url
          type: string
        panels:
          title: Panels
          type: integer
        question:
          title: Question
          type: string
        min_picks:
          title: Min Picks
          type: integer
        max_picks:
          title: Max Picks
          type: integer
        number:
          title: Number
          type: integer
        total:
          title: Total
          type: integer
          description: 'At most: it falls if the study runs out of lineups for this observer.'
      additionalProperties: false
    Arrival:
      title: Arrival
      required:
      - external_id
      type: object
      properties:
        external_id:
          title: External Id
          maxLength: 200
          minLength: 1
          pattern: ^[^\x00-\x1f]*$
          type: string
          description: The platform's id for this person.
        signature:
          title: Signature
          anyOf:
          - maxLength: 200
            minLength: 1
            pattern: ^[^\x00-\x1f]*$
            type: string
          - type: 'null'
          description: Where the study asks for signed ids.
        prolific_token:
          title: Prolific Token
          anyOf:
          - maxLength: 20000
            pattern: ^[^\x00]*$
            type: string
          - type: 'null'
          description: Where the study asks for Prolific's signed arrival.
        parameters:
          title: Parameters
          maxProperties: 50
          type: object
          description: The values of the study's `platform.keep_parameters`.
        consent_version:
          title: Consent Version
          anyOf:
          - maxLength: 200
            minLength: 1
            pattern: ^[^\x00-\x1f]*$
            type: string
          - type: 'null'
        answers:
          title: Answers
          maxProperties: 50
          type: object
          description: To the study's `page.questions`, by name.
        flat:
          title: Flat
          type: boolean
          description: Reply without nesting, for survey tools.
          default: false
      additionalProperties: false
    Resumption:
      title: Resumption
      required:
      - state
      - signature
      type: object
      properties:
        state:
          anyOf:
          - $ref: '#/components/schemas/ObserverState'
          - type: 'null'
          description: Null for someone who has not begun, and may.
        signature:
          title: Signature
          anyOf:
          - type: string
          - type: 'null'
          description: Send this from now on in place of Prolific's token, which expires in two minutes.
      additionalProperties: false
    Identity:
      title: Identity
      required:
      - external_id
      type: object
      properties:
        external_id:
          title: External Id
          maxLength: 200
          minLength: 1
          pattern: ^[^\x00-\x1f]*$
          type: string
          description: The platform's id for this person.
        signature:
          title: Signature
          anyOf:
          - maxLength: 200
            minLength: 1
            pattern: ^[^\x00-\x1f]*$
            type: string
          - type: 'null'
          description: Where the study asks for signed ids.
        prolific_token:
          title: Prolific Token
          anyOf:
          - maxLength: 20000
            pattern: ^[^\x00]*$
            type: string
          - type: 'null'
          description: Where the study asks for Prolific's signed arrival.
        parameters:
          title: Parameters
          maxProperties: 50
          type: object
          description: The values of the study's `platform.keep_parameters`.
      additionalProperties: false
    Answer:
      title: Answer
      required:
      - choice
      - response_ms
      type: object
      properties:
        first_pick_ms:
          title: First Pick Ms
          anyOf:
          - maximum: 2147483647
            minimum: 0.0
            type: number
          - type: 'null'
        last_pick_ms:
          title: Last Pick Ms
          anyOf:
          - maximum: 2147483647
            minimum: 0.0
            type: number
          - type: 'null'
        hidden_ms:
          title: Hidden Ms
          anyOf:
          - maximum: 2147483647
            minimum: 0.0
            type: number
          - type: 'null'
          description: How much of the response time the tab was hidden.
        load_ms:
          title: Load Ms
          anyOf:
          - maximum: 2147483647
            minimum: 0.0
            type: number
          - type: 'null'
          description: How long the image took to appear; no part of the response time.
        display_width:
          title: Display Width
          anyOf:
          - maximum: 100000
            minimum: 0.0
            type: integer
          - type: 'null'
          description: The lineup's size on the screen, in CSS pixels.
        display_height:
          title: Display Height
          anyOf:
          - maximum: 100000
            minimum: 0.0
            type: integer
          - type: 'null'
        enlargement:
          title: Enlargement
          anyOf:
          - maximum: 1000
            minimum: 1.0
            type: number
          - type: 'null'
          description: The most that the observer magnified it, by the button or by pinching; 1 if they
            did not.
        window_width:
          title: Window Width
          anyOf:
          - maximum: 100000
            minimum: 0.0
            type: integer
          - type: 'null'
        window_height:
          title: Window Height
          anyOf:
          - maximum: 100000
            minimum: 0.0
            type: integer
          - type: 'null'
        pixel_ratio:
          title: Pixel Ratio
          anyOf:
          - maximum: 100
            exclusiveMinimum: 0.0
            type: number
          - type: 'null'
        choice:
          title: Choice
          anyOf:
          - uniqueItems: true
            type: array
            items:
              maximum: 36
              minimum: 1.0
              type: integer
          - maximum: 36
            minimum: 1.0
            type: integer
          - type: string
            examples:
            - 3,7
          description: The panels picked.
        response_ms:
          title: Response Ms
          maximum: 2147483647
          minimum: 0.0
          type: number
        confidence:
          title: Confidence
          anyOf:
          - maxLength: 200
            minLength: 1
            pattern: ^[^\x00-\x1f]*$
            type: string
          - type: 'null'
          description: A label or a number.
        reason:
          title: Reason
          anyOf:
          - maxLength: 20000
            pattern: ^[^\x00]*$
            type: string
          - type: 'null'
        token:
          title: Token
          anyOf:
          - maxLength: 200
            minLength: 1
            pattern: ^[^\x00-\x1f]*$
            type: string
          - type: 'null'
          description: In place of the Authorization header.
        flat:
          title: Flat
          type: boolean
          description: Reply without nesting, for survey tools.
          default: false
      additionalProperties: false
    Problem:
      title: Problem
      required:
      - type
      - title
      - status
      - detail
      type: object
      properties:
        type:
          title: Type
          type: string
        title:
          title: Title
          type: string
        status:
          title: Status
          type: integer
        detail:
          title: Detail
          type: string
        errors:
          title: Errors
          anyOf:
          - type: array
            items:
              $ref: '#/components/schemas/FieldError'
          - type: 'null'
    FieldError:
      title: FieldError
      required:
      - field
      - message
      type: object
      properties:
        field:
          title: Field
          type: string
        message:
          title: Message
          type: string
  securitySchemes:
    key:
      type: http
      scheme: bearer
      description: A researcher's API key
    token:
      type: http
      scheme: bearer
      description: The token that an observer got on arrival
tags:
- name: health
- name: datasets
- name: experiments
- name: keys
- name: lineups
- name: participation
- name: payments
- name: pictures
- name: planning
- name: prolific
- name: report
- name: responses
- name: results
- name: webhooks
