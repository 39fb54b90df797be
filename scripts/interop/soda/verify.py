"""Verifies contracts in one session, and writes each check's outcome as JSON.

Soda's own command takes one contract, and so would start Python for each table.
"""

import json
import sys
import time
from pathlib import Path

from soda_core.common.yaml import ContractYamlSource, DataSourceYamlSource
from soda_core.contracts.contract_verification import ContractVerificationSession

output, data_source, *contracts = sys.argv[1:]

start = time.perf_counter()
session = ContractVerificationSession.execute(
    contract_yaml_sources=[ContractYamlSource.from_file_path(each) for each in contracts],
    data_source_yaml_sources=[DataSourceYamlSource.from_file_path(data_source)],
)
seconds = time.perf_counter() - start

if session.has_errors:
    sys.exit(session.get_errors_str())
outcomes = {
    result.check.name: result.outcome.name
    for contract in session.contract_verification_results
    for result in contract.check_results
}
Path(output).write_text(json.dumps({"seconds": seconds, "outcomes": outcomes}))
