"""Characters in other tools' JSON, YAML and XML: one, or many."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from msgspec import Struct

from guiser import limits
from guiser.errors import Refusal, place
from guiser.importers import Found, documents, nth
from guiser.importers.intake import Intake, another_game, check_count, check_limit, free_numbers
from guiser.statblocks import Actor, Format, Readers, markup, records
from guiser.statblocks.nodes import LeftOut, NoCreature, Node
from guiser.text import clean_name, fold, listed, quote

_PLAIN = "plain list"
_KEYS = ("key", "slug", "index", "_id", "id", "Id")  # by which a namesake may be picked


class Formats:
    """Which game's reader an entry is for. The campaign's games are asked first, and again last as plain lists."""

    def __init__(self, intake: Intake) -> None:
        self.games = intake.games
        self.without_stats = {game.info.id for game in intake.in_play if not game.info.stats_of("observer")}
        every = [(game.info.id, form) for game in map(Readers, intake.every_game()) for form in game.formats]
        self._all = [(game, form) for game, form in every if not form.loose]
        self._all += [(game, form) for game, form in every if form.loose and game == self.games[0]]
        self._all += [(game.info.id, _plain(Readers(game))) for game in intake.in_play]
        self._own_stats = [stat for game in map(Readers, intake.in_play) if not game.formats for stat in game.skills]
        self._titles = listed(dict.fromkeys(form.title for _, form in self._all), most=20)
        # By the identity of each object tried. The node keeps it alive, so that no other takes that identity.
        self._tried: dict[int, tuple[Node, tuple[str, Format] | None]] = {}

    def _match(self, entry: Node) -> tuple[str, Format] | None:
        if not isinstance(entry.value, dict) or len(entry.value) > limits.RECORD_KEYS:
            return None
        if id(entry.value) not in self._tried:
            check_limit(len(self._tried), limits.RECORDS, "records to look through")
            matches = (match for match in self._all if match[1].recognises(entry))
            meant = (match for match in matches if match[0] in self.games or not self._is_homemade(entry))
            self._tried[id(entry.value)] = entry, next(meant, None)
        return self._tried[id(entry.value)][1]

    def _is_homemade(self, entry: Node) -> bool:
        """A GM's own list may share a key or two with another game's tool, but a tool writes all six abilities."""
        return records.has_key(entry, self._own_stats) and not records.has_every_ability(entry)

    def knows(self, entry: Node) -> bool:
        return bool(self._match(entry) or entry["_stats.systemId"])

    def name(self, entry: Node) -> str:
        match = self._match(entry)
        named = entry[match[1].name_at if match else "name"] or entry["Name"] or entry["name"]
        return markup.without_links(named.value) if isinstance(named.value, str) else ""

    def id(self, entry: Node) -> str:
        match = self._match(entry)
        return _word(entry[match[1].id_at]) if match else ""

    def part_templates(self, document: Any) -> tuple[Any, list[Node]]:
        """The file without its templates, and the templates, which creatures may copy but are none themselves."""
        root = Node(document)
        keys = [form.templates_at for _, form in self._all if form.templates_at and root[form.templates_at]]
        rest = {key: value for key, value in document.items() if key not in keys} if keys else document
        return rest, [template for key in keys for template in root[key].each()]

    def of(self, entry: Node) -> tuple[str, Format]:
        """Its game and format."""
        match = self._match(entry)
        if not match and entry["_stats.systemId"]:
            other = quote(entry["_stats.systemId"].text())
            raise Refusal(f"It is a Foundry file for {other}, which Guiser cannot read. Use a spreadsheet.")
        if not match:
            raise NoCreature(
                f"It is not a character in a format that Guiser knows ({self._titles}). Export it again, or use a "
                "spreadsheet."
            )
        return match


def _plain(game: Readers) -> Format:
    """Keys and values that bear no one tool's mark."""
    stats = [stat.name for stat in game.info.stats]

    def read(entry: Node) -> Actor:
        return game.derive(records.block(entry, stats))

    def recognises(entry: Node) -> bool:
        return records.has_any(entry, game.skills) or (not game.info.stats_of("observer") and _is_only_a_name(entry))

    return Format(_PLAIN, recognises, read)


def _is_only_a_name(entry: Node) -> bool:
    """One that holds a list or a table may be the wrapper of the real list."""
    is_flat = not any(isinstance(value, list | dict) for value in entry.value.values())
    return is_flat and bool(entry["name"] or entry["Name"])


class Candidate(Struct):
    node: Node
    number: int
    name: str  # empty if it has none
    key: str
    source: str = ""
    numbered: str = ""  # their name among namesakes


def read(document: Any, file: str, intake: Intake) -> list[Found]:
    root = Node(document)
    if root["guiser"]:
        raise Refusal("It is a backup of a whole campaign, which cannot be imported. Use restore instead.")
    if root["next"]:
        intake.ignored.append(f"{file}: the pages after this one, which are not in it")
    formats = Formats(intake)
    document, templates = formats.part_templates(document)
    listing = _listing(_unwrap(document, formats.knows), formats, file, intake)
    for original in (*templates, *(entry.node for entry in listing if entry.node["source"])):
        intake.originals.setdefault(fold(original["name"].text()), []).append(original)
    if templates and not any(formats.knows(entry.node) for entry in listing):
        return []
    return _read_wanted(listing, formats, file, intake)


def _read_wanted(listing: list[Candidate], formats: Formats, file: str, intake: Intake) -> list[Found]:
    wanted = [entry for entry in listing if intake.wants(*filter(None, [entry.name, entry.key, entry.numbered]))]
    namesakes = Counter(fold(entry.name) for entry in wanted)
    found = []
    left_out = []
    for done, entry in enumerate(wanted, 1):
        intake.progress(f"Reading {file}", done, len(wanted))
        is_alone = namesakes[fold(entry.name)] == 1 and fold(entry.numbered) not in intake.picks
        name = entry.name if is_alone else entry.numbered or entry.name
        where = f"{file}: entry {entry.number}" if len(listing) > 1 else file
        try:
            actor = _actor(entry, formats, intake.originals)
            found.append(intake.found(clean_name(name), where, actor, entry.source))
        except Refusal as fault:
            if isinstance(fault, LeftOut) and not intake.picks:
                left_out.append(fault)
                intake.ignored.append(_why(entry, file, fault))
            else:
                found.append(Found.bad(name or f"Entry {entry.number}", where, fault))
    if left_out and not found:
        raise min(left_out, key=lambda fault: isinstance(fault, NoCreature))
    for_other_games = [character.fault for character in found if character.fault and character.fault.hints]
    if found and len(for_other_games) == len(found):
        raise for_other_games[0]  # whose hint is to admit that game
    return found


def _word(node: Node) -> str:
    return node.text()[: limits.NAME] if isinstance(node.value, str | int) else ""


def _listing(nodes: list[Node], formats: Formats, file: str, intake: Intake) -> list[Candidate]:
    """Entries that share a name are separate people, unless they are alike in every way."""
    every = [Candidate(node, number, formats.name(node), _key(node)) for number, node in enumerate(nodes, 1)]
    sharing = Counter(entry.name for entry in every)
    distinct: dict[object, Candidate] = {}
    for entry in every:
        likeness = repr(entry.node.value) if entry.name and sharing[entry.name] > 1 else entry.number
        if distinct.setdefault(likeness, entry) is not entry:
            intake.ignored.append(f"{file}: entry {entry.number}, {quote(entry.name)}, which is given again")
    listing = list(distinct.values())
    people = [entry for entry in listing if entry.name and formats.knows(entry.node)]
    names = Counter(fold(entry.name) for entry in people)
    numbers = {name: free_numbers(name, names) for name in names if names[name] > 1}
    sources: Counter[str] = Counter()
    for entry in people:
        name = fold(entry.name)
        source = name
        if name in numbers:
            entry.numbered = f"{entry.name} {next(numbers[name])}"
            if entry.key and not entry.key.isdecimal():  # a number is only a place in one edition of the list
                source = f"{name}|{entry.key}"
        if formats.id(entry.node).strip("0"):
            source = f"id:{formats.id(entry.node)}"
        sources[source] += 1
        entry.source = nth(source, sources[source])
    return listing


def _key(node: Node) -> str:
    keys = [_word(node[key]) for key in _KEYS]
    if _word(node["source"]):
        keys.append(f"{_word(node['name'])}|{_word(node['source'])}")  # as 5etools writes it
    return next(filter(None, keys), "")


def _actor(entry: Candidate, formats: Formats, originals: Mapping[str, Sequence[Node]]) -> Actor:
    game, form = formats.of(entry.node)
    if not entry.name:
        named = entry.node[form.name_at]
        raise named.bad("a name") if named else Refusal(f"{named.path} is missing. Give it a name.")
    with place(clean_name(entry.name)):
        actor = form.read(form.complete(entry.node, originals) if form.complete else entry.node)
        if not actor.stats and not (form.title == _PLAIN and game in formats.without_stats):
            why = f": {actor.ignored[0]}" if actor.ignored else ""
            raise LeftOut(f"It gives no stat that can be read{why}. Correct that, or add them by hand.")
    if game not in formats.games:  # only now is it known that admitting that game would help
        raise another_game(f"It is a file for {game} ({form.title})", formats.games, game)
    return actor


def _why(entry: Candidate, file: str, fault: LeftOut) -> str:
    called = f"entry {entry.number}, {quote(entry.name)}" if entry.name else f"entry {entry.number}"
    if isinstance(fault, NoCreature):
        return f"{file}: {called}, which is no creature with stats"
    return f"{file}: {called}, which is left out. {fault.problem.rstrip('.')}"


# Finding the creatures in a file, whatever is wrapped round them

DEEPEST = 3  # wrappers round a creature
_USUAL = ("monster", "actors", "results")  # a file with one of these keeps its vehicles and tokens elsewhere


def _unwrap(value: Any, is_creature: Callable[[Node], bool]) -> list[Node]:
    """Every entry of the lists that hold creatures, so that one which is something else can be named."""
    found = _within(value, is_creature, DEEPEST)
    return found or [Node(part) for part in (value if isinstance(value, list) else [value])]


def _within(value: Any, is_creature: Callable[[Node], bool], depth: int) -> list[Node]:
    if not isinstance(value, list | dict):
        return []
    check_count(len(value))
    if isinstance(value, list):
        value = [part[1] if records.is_pair(part, dict) else part for part in value]
        found = [_within(part, is_creature, depth) if isinstance(part, dict) else [] for part in value]
        if not any(found):
            return []
        return [entry for part, within in zip(value, found, strict=True) for entry in within or [Node(part)]]
    usual = [value[key] for key in _USUAL if isinstance(value.get(key), list) and value[key]]
    entry = Node(value)
    if not usual and is_creature(entry):
        return [entry]
    if depth == 0:
        return []
    if usual:
        return _within(usual[0], is_creature, depth - 1)
    if "pk" in value and isinstance(value.get("fields"), dict):  # a row of a database
        return _within({"key": value["pk"]} | value["fields"], is_creature, 0)
    entries = []
    name = value.get("name") or value.get("Name")
    is_listing = all(isinstance(part, dict) for part in value.values())
    for key, inside in value.items():
        inside = _unpacked(inside)
        # Creatures may be listed by name, but a lone part such as `abilities` is not one.
        is_nameless = is_listing and not name and "name" not in map(str.lower, map(str, inside))
        if is_nameless and is_creature(Node(inside)):
            inside = {"name": key} | inside
        entries += [part for part in _within(inside, is_creature, depth - 1) if _is_whole(part, inside)]
    return entries


def _is_whole(entry: Node, inside: object) -> bool:
    return isinstance(inside, list) or bool(entry["name"] or entry["Name"] or entry["build"])


def _unpacked(value: Any) -> Any:
    """Improved Initiative's backup holds each creature as text."""
    is_packed = isinstance(value, str) and value.startswith('{"') and value.endswith("}") and '"Abilities"' in value
    return documents.from_json(value) if is_packed else value
