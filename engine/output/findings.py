"""What the statistics say, in sentences for the top of the report."""

from ..base.errors import DataError, Progress
from ..measures.adequacy import adequacy
from ..measures.group_test import group_test
from ..measures.groups import associations
from ..measures.verdicts import verdict_sentence
from ..project.project import Analysis


def findings(analysis: Analysis, progress: Progress) -> list[str]:
    result, followed = analysis.result, associations(analysis.shown.result, progress)
    sentences = followed.findings + followed.confounded
    if analysis.requests.groups:
        sentences.append(group_sentence(analysis, analysis.requests.groups, progress))
    if analysis.requests.rotate and (found := adequacy(result, progress)):
        sentences.append(found.sentence())
    if analysis.new:
        sentences.append(verdict_sentence(analysis.new, result, analysis.k, progress))
    return sentences


def group_sentence(analysis: Analysis, name: str, progress: Progress) -> str:
    """Or why there is no test, which must not cost the user the plot or the report."""
    try:
        return group_test(analysis.result, name, progress).sentence()
    except DataError as error:
        return f"The groups were not tested. {error}"
