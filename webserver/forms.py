"""The fields of a submission. `predictor` checks the options and the sequences, as it does for every route."""

from contextlib import ExitStack
from uuid import UUID

from django.conf import settings
from django.core.exceptions import RequestDataTooBig
from django.core.files import File
from django.core.files.base import ContentFile
from django.http import HttpRequest

from predictor.errors import InputError, LimitError, OptionError
from predictor.options import OPTION_NAMES, Options
from webserver.models import Job

PASTE = "the pasted text"
INPUT_FIELDS = ("sequence", "file", "reuse")


class SubmitForm:
    """`reuse` is the id of an earlier job, whose files (and paste, if none is given now) are read again."""

    def __init__(self, request: HttpRequest) -> None:
        try:
            self.values = request.GET.dict() | request.POST.dict()
        except RequestDataTooBig:
            raise _paste_too_large() from None
        self._pastes = [text for text in request.POST.getlist("sequence") if text.strip()]
        self.uploads = request.FILES.getlist("sequence") + request.FILES.getlist("file")
        self._names = {*self.values, *request.FILES}

    def options(self) -> Options:
        if unknown := sorted(self._names - {*INPUT_FIELDS, *OPTION_NAMES}):
            fields = ", ".join(INPUT_FIELDS + OPTION_NAMES)
            raise OptionError(f"There is no field {unknown[0][:50]!r}. The fields are: {fields}.")
        return Options.parse(**{name: self.values.get(name) for name in OPTION_NAMES})

    def inputs(self, stack: ExitStack) -> list[File]:
        """The paste, then the files. Those that this opens stay open as long as `stack`."""
        if self.values.get("file"):
            raise InputError("The field `file` holds text, not a file. With curl, write -F file=@in.fa, with the @.")
        # A browser sends each line end of the text box as two bytes.
        if sum(len(text) - text.count("\r\n") for text in self._pastes) > settings.LIMITS.paste_bytes:
            raise _paste_too_large()
        inputs: list[File] = [ContentFile(text.encode(), PASTE) for text in self._pastes]
        if self.values.get("reuse") and not self.uploads:
            earlier = self.earlier_job()
            if earlier is None:
                raise InputError("The earlier input is no longer on the server. Choose the file again.")
            inputs += [
                File(stack.enter_context(earlier.folder.input(number).open("rb")), name)
                for number, name in enumerate(earlier.input_names)
                if name != PASTE or not (self._pastes or "sequence" in self.values)
            ]
        if not inputs and not self.uploads:
            raise InputError("There is no input. Paste FASTA (the field `sequence`) or choose a file (`file`).")
        return inputs + self.uploads

    def earlier_job(self) -> Job | None:
        try:
            return Job.objects.filter(id=UUID(str(self.values.get("reuse")))).first()
        except ValueError:
            return None


def _paste_too_large() -> LimitError:
    return LimitError(f"The pasted text is too large: upload it as a file. {settings.LIMITS}")
