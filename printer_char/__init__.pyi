from .colorimetry.weights import Viewing as Viewing
from .errors import InputError as InputError, TrainingError as TrainingError
from .icc.output_profile import write_icc as write_icc
from .measurements.comparison import Comparison as Comparison
from .measurements.patches import Device as Device, Patches as Patches
from .measurements.reading import read_measurements as read_measurements
from .measurements.splits import (
    Split as Split,
    split_patches as split_patches,
    write_split as write_split,
)
from .measurements.summary import Summary as Summary, summarize as summarize
from .measurements.writing import write_patches as write_patches
from .model.accuracy import compare as compare, evaluate as evaluate
from .model.bundle import (
    export_result as export_result,
    load_model as load_model,
    save_model as save_model,
    store_result as store_result,
    stored_results as stored_results,
)
from .model.model import Model as Model, Prediction as Prediction
from .planning.chart.charts import (
    Chart as Chart,
    pick_chart as pick_chart,
    plan_chart as plan_chart,
    read_chart as read_chart,
    write_chart as write_chart,
)
from .planning.chart.designs import design_chart as design_chart
from .planning.study.study import Study as Study, study as study
from .printer.profile import (
    PrinterProfile as PrinterProfile,
    Relation as Relation,
    Tolerances as Tolerances,
    TrainingSettings as TrainingSettings,
)
from .printer.profile_file import load_profile as load_profile
from .printer.resolving import resolve_profile as resolve_profile
from .rendering.gamut import gamut_of as gamut_of
from .report.qa import Report as Report, qa_report as qa_report
from .report.study_page import study_page as study_page
from .report.writing import write_report as write_report
from .separation.limits import default_ink_limit as default_ink_limit
from .separation.separate import (
    Separation as Separation,
    Separator as Separator,
    separate as separate,
)
from .streaming.predict import predict_list as predict_list
from .streaming.separate import separate_list as separate_list
from .training.outcome import outcome_of as outcome_of
from .training.progress import Progress as Progress
from .training.train import train as train
from .training.update import update as update

__version__: str
