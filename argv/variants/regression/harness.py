"""The harness of one version: set-up statements, one call, and the declarations of the observed values."""

from collections.abc import Collection, Sequence

from argv.generate.codebase import Codebase
from argv.generate.entries import EntryPoint
from argv.generate.harness import HarnessBuilder
from argv.generate.inputs.builder import InputBuilder, UnbuildableTypeError
from argv.generate.inputs.concrete import concretize_type
from argv.generate.inputs.constructors import MAX_OBJECT_DEPTH, ObjectCreator, build_creator
from argv.generate.inputs.narrowing import find_element_subtypes
from argv.generate.protocol import CallProtocol, build_call_protocol, find_usable_methods
from argv.generate.types import (
    OBJECT,
    VOID,
    erase_type,
    format_signature,
    get_binary_name,
    get_scalar_name,
)
from argv.java.symbols import Symbol, SymbolFlag, Type
from argv.variants.regression.observations import (
    Observation,
    ObservationBuilder,
    is_value_type,
    observe_nullness,
)

CALL_MARKER, OBSERVATION_MARKER = "// call", "// observations"

_MAX_OBSERVATIONS = 24

type SetupSignatures = tuple[list[str], list[str]]  # of the setters and of the mutators


class ComparisonHarnessFactory:
    """Builds the harness of one method, first for its new version and then for its old one.

    The second harness calls the same set-up methods as the first, so that the two can be merged.
    """

    def __init__(self) -> None:
        self.setup_signatures: SetupSignatures | None = None
        self.observes_result = True  # for a void method: observes anything

    def __call__(
        self, codebase: Codebase, entries: Sequence[EntryPoint], constructed_classes: Collection[Symbol]
    ) -> str:
        return _ComparisonHarnessBuilder(codebase, constructed_classes, self).build_method(entries[0])


class _RecordingInputBuilder(InputBuilder):
    entry_arguments: Sequence[tuple[str, Type]] = ()

    def build_arguments(self, member: Symbol, parameters: Sequence[Type], depth: int) -> list[str]:
        arguments = super().build_arguments(member, parameters, depth)
        if depth == MAX_OBJECT_DEPTH:
            self.entry_arguments = list(zip(arguments, parameters, strict=False))
        return arguments


class _ComparisonHarnessBuilder(HarnessBuilder):
    _builder: _RecordingInputBuilder

    def __init__(
        self, codebase: Codebase, constructed_classes: Collection[Symbol], factory: ComparisonHarnessFactory
    ) -> None:
        super().__init__(codebase, constructed_classes)
        self._builder = _RecordingInputBuilder(codebase, self.block, constructed_classes)
        self._factory = factory

    def build_method(self, entry: EntryPoint) -> str:
        member = entry.member
        type_ = concretize_type(self._codebase, member.declaring_class.type)
        if member.declaring_class.name[0].islower():  # a variable of that name could not be renamed apart
            self.block.allocate_name(member.declaring_class.name)
        self._builder.element_subtypes = find_element_subtypes(self._codebase, member)
        observer = ObservationBuilder(self._codebase, member)
        if member.kind == "constructor":
            observations = self._add_constructor_call(type_, member, observer)
        else:
            observations = self._add_method_call(type_, entry, observer)
        for observation in observations[:_MAX_OBSERVATIONS]:
            self._declare_observation(observation)
        throws = self.block.throws and f" throws {self.block.throws}"
        return self.block.render_method(f"public static void main(String[] args){throws}")

    def _add_constructor_call(
        self, type_: Type, constructor: Symbol, observer: ObservationBuilder
    ) -> list[Observation]:
        if (creator := build_creator(self._codebase, constructor, type_, MAX_OBJECT_DEPTH)) is None:
            raise UnbuildableTypeError(constructor.declaring_class.name)
        instance = self._builder.build_receiver(type_, constructor.declaring_class.name, creator)
        self.block.lines.insert(-1, CALL_MARKER)
        self.block.add_line(OBSERVATION_MARKER)
        observations = _observe_non_null(observer, instance, type_)
        self._factory.observes_result &= bool(observations)
        return observations

    def _add_method_call(
        self, type_: Type, entry: EntryPoint, observer: ObservationBuilder
    ) -> list[Observation]:
        method, is_static = entry.member, entry.member.has_flag(SymbolFlag.STATIC)
        creator = None if is_static else self._select_receiver_creator(type_, [method])
        receiver = (
            "" if is_static else self._builder.build_receiver(type_, method.declaring_class.name, creator)
        )
        self._add_setup_calls(type_, receiver, self._select_protocol(entry, creator), entry.input_cost)
        call, result_type = self._build_call(type_, receiver, method, MAX_OBJECT_DEPTH)
        state = [
            *(_observe_non_null(observer, receiver, type_) if receiver else ()),
            *(
                part
                for argument in self._builder.entry_arguments
                for part in self._observe_argument(observer, *argument)
            ),
            *observer.expand_static_state(self._builder.format_type(erase_type(type_))),
        ]
        self.block.add_line(CALL_MARKER)
        if is_value_type(result_type) and result_type != VOID:
            self.block.add_line(OBSERVATION_MARKER)
            return [Observation("result", result_type, call), *state]
        if result_type == VOID:
            self.block.add_line(f"{call};")
            self.block.add_line(OBSERVATION_MARKER)
            self._factory.observes_result &= bool(state)
            return state
        result = Observation(
            "result", result_type, self._builder.declare_variable(result_type, "result", call)
        )
        self.block.add_line(OBSERVATION_MARKER)
        parts = observer.expand_value(result)
        self._factory.observes_result &= any(
            not part.expression.endswith((".length", ".size()")) for part in parts
        )
        return [observe_nullness(result), *parts, *state]

    def _select_protocol(self, entry: EntryPoint, creator: ObjectCreator | None) -> CallProtocol:
        method, is_static = entry.member, entry.member.has_flag(SymbolFlag.STATIC)
        has_state = not is_static or any(
            use.member.kind == "field" and (use.access != "read" or not use.member.has_flag(SymbolFlag.FINAL))
            for use in entry.footprint.uses
        )
        protocol = (
            build_call_protocol(self._codebase, [method], creator) if has_state else CallProtocol([], [], [])
        )
        if self._factory.setup_signatures is None:
            self._factory.setup_signatures = (
                list(map(format_signature, protocol.setters)),
                list(map(format_signature, protocol.mutators)),
            )
        if not any(self._factory.setup_signatures):
            return CallProtocol([], [], [])
        usable_methods = find_usable_methods(self._codebase, method.declaring_class, is_static)
        methods = {format_signature(m): m for m in (*usable_methods, *protocol.mutators)}
        setters, mutators = (
            [methods[signature] for signature in signatures if signature in methods]
            for signatures in self._factory.setup_signatures
        )
        return CallProtocol(setters, mutators, [])

    def _observe_argument(
        self, observer: ObservationBuilder, argument: str, type_: Type
    ) -> list[Observation]:
        """Return the observations of what the call may have modified in `argument`."""
        is_immutable = get_scalar_name(type_) or get_binary_name(type_).startswith(
            (
                "java.math.",
                "java.time.",
                "java.lang.CharSequence",
                "java.lang.Number",
                "java.lang.Comparable",
                OBJECT,
            )
        )
        if is_immutable or not argument.isidentifier() or (type_.symbol and type_.symbol.kind == "enum"):
            return []
        if get_binary_name(type_) == "java.io.OutputStream":
            stream = self._codebase.get_jdk_type("java.io.ByteArrayOutputStream")
            expression = f"(({self._builder.format_type(stream)}) {argument}).toByteArray()"
            return [Observation(f"{argument}Bytes", self._codebase.get_jdk_type(OBJECT), expression)]
        if is_value_type(type_):
            return [Observation(f"{argument}After", type_, argument)]
        return _observe_non_null(observer, argument, type_)

    def _declare_observation(self, observation: Observation) -> None:
        element = observation.type.arguments[0] if observation.type.kind == "array" else observation.type
        type_ = observation.type if get_scalar_name(element) else self._codebase.get_jdk_type(OBJECT)
        self._builder.declare_variable(type_, observation.name, observation.format_value())


def _observe_non_null(observer: ObservationBuilder, variable: str, type_: Type) -> list[Observation]:
    parts = observer.expand_value(Observation(variable, type_, variable))
    return [part._replace(guards=part.guards[1:]) for part in parts]
