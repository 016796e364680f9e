"""The markers that models put round their reasoning, and the tokens that servers let slip into a reply."""

import re
from dataclasses import dataclass

_TAG_NAME = r"(?:\w{1,20}[:_])?(?:think|thinking|thoughts?|reasoning|reflection|scratchpad|analysis)"
# Each family's own markers, which are rewritten as <think> and </think> before anything else is done.
_OPENERS = (
    r"<\|channel\|>(?:analysis|commentary)",  # gpt-oss
    r"\A\s*(?:assistant)?analysis(?=(?-i:[A-Z(]))|assistant(?:analysis|commentary)",  # gpt-oss, its tokens removed
    r"<\|channel>thought|<unused94>thought",  # Gemma
    r"◁think▷",  # Kimi
    r"<\|(?:begin_of_thought|start_thinking|inner_prefix|think)\|>",
    r"\A\s*Here (?:is my thought process|are my reasoning steps):",  # Granite and Apriel
    r"\A\s*Thinking\.\.\.(?=\n)",  # Ollama
)
_CLOSERS = (
    r"<\|channel\|>final\s*(?:<\|constrain\|>\w*\s*)?(?:<\|message\|>)?",
    r"assistant ?final|\A\s*(?-i:final(?=[A-Z(]))",
    r"<channel\|>|<unused95>",
    r"◁/think▷",
    r"<\|(?:end_of_thought|end_thinking|inner_suffix|/think)\|>",
    r"(?-i:Here is my response:)|\[BEGIN FINAL RESPONSE\]",
    r"\.\.\.done thinking\.",
)
_OPENER = re.compile("|".join(_OPENERS), re.IGNORECASE)
_CLOSER = re.compile("|".join(_CLOSERS), re.IGNORECASE)

# Open WebUI folds the reasoning away.
_FOLDED = re.compile(r'\A\s*<details type="reasoning"[^>]*>(.*?)</details>', re.DOTALL)

_REASONING_TAG = re.compile(rf"[<\[](?P<closes>/?)(?P<name>{_TAG_NAME})[>\]]", re.IGNORECASE)
_REASONING_END = re.compile(rf"[<\[]/{_TAG_NAME}[>\]]", re.IGNORECASE)
# `[Analysis]` is a heading as often as a tag, so it opens nothing unless it is closed.
_REASONING_START = re.compile(rf"<{_TAG_NAME}>|\[think\]", re.IGNORECASE)

# DeepSeek writes its tokens with full-width bars.
_BAR = "[|\uff5c]"
_END_OF_TURN = re.compile(
    rf"<{_BAR}?(?:\w{{1,20}}:)?(?:end.of.(?:turn|sentence|text)(?:.token)?|endoftext|eos|eot(?:_id)?|im_end){_BAR}?>"
    r"|<\|(?:end|return|user|end_response)\|>|<turn\|>|</s>|\[e~\[|\[(?:eos|\|endofturn\||end final response)\]",
    re.IGNORECASE,
)
_OTHER_TOKEN = re.compile(
    rf"(?:<\|im_start\|>|<\|start\|>|<start_of_turn>|<\|turn>)(?:assistant|model)?|<{_BAR}[\w/▁]{{1,40}}{_BAR}>"
    r"|<(?:s|bos|pad)>|\[/?INST\]"
)
_BOX_START = re.compile(r"<\|begin_of_(?:box|solution)\|>")
_BOX_END = re.compile(r"<\|end_of_(?:box|solution)\|>")
_INVISIBLE = re.compile("[\u00ad\u200b-\u200d\u2060\ufeff]")


@dataclass(frozen=True)
class AnswerText:
    """What a reply says outside its reasoning. `ends_in_reasoning` if the reasoning was never closed."""

    text: str
    ends_in_reasoning: bool


def without_reasoning(reply: str) -> str:
    """The text of a reply, less its reasoning and any special token."""
    return answer_in(reply).text


def answer_in(reply: str) -> AnswerText:
    """The part of a reply that is its answer."""
    text = _INVISIBLE.sub("", reply).replace("\\_", "_")
    text = _FOLDED.sub("", text)
    text = _OPENER.sub("<think>", text)
    text = _CLOSER.sub("</think>", text)
    text = _without_closed_reasoning(text)
    # Some chat templates open the reasoning in the prompt, so that the reply only closes it.
    text = _REASONING_END.split(text)[-1]
    answer, *open_reasoning = _REASONING_START.split(text, maxsplit=1)
    return AnswerText(_without_tokens(answer), bool(open_reasoning))


def _without_closed_reasoning(text: str) -> str:
    """The text outside each pair of tags. One regular expression would search to the end for each unclosed tag."""
    tags = list(_REASONING_TAG.finditer(text))
    last_closed = {tag["name"].lower(): tag.start() for tag in tags if tag["closes"]}
    pieces = []
    position = 0
    inside = None
    for tag in tags:
        name = tag["name"].lower()
        is_closed_later = last_closed.get(name, -1) > tag.start()
        if inside is None and not tag["closes"] and is_closed_later:
            pieces.append(text[position : tag.start()])
            inside = name
        elif inside == name and tag["closes"]:
            position = tag.end()
            inside = None
    pieces.append(text[position:])
    return "\n".join(pieces)


def _without_tokens(text: str) -> str:
    """The model's own turn. A server that misses the end token lets it go on, and invent the turns that follow."""
    text = _BOX_START.sub("<answer>", text)
    text = _BOX_END.sub("</answer>", text)
    for turn in _END_OF_TURN.split(text):
        words = _OTHER_TOKEN.sub("\n", turn)
        if words.strip():
            return words
    return ""
