from .batch.config import load_config as load_config
from .batch.running import run as run
from .checker import check as check
from .datasets.annotate.frame import annotate as annotate
from .datasets.deal.frame import deal as deal
from .errors import InputError as InputError
from .errors import PipelineError as PipelineError
from .errors import TimeLimitError as TimeLimitError
from .game.rules import Rules as Rules
from .library.lookup import Library as Library
from .solver import difficulty as difficulty
from .solver import hint as hint
from .solver import solve as solve
from .store.frames import read_run as read_run

__version__: str
