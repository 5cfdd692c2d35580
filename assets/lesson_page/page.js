// Asks an exported lesson's questions one after another. It judges answers as ui/lessons/answer_key.cpp does.
"use strict";

const bare = (words) => words.trim().replace(/[.!]+$/, "").trim().toLowerCase();

// `key` is an AnswerKey.
function amountIn(prediction, key) {
  const parts = new RegExp(key.pattern).exec(bare(prediction));
  if (!parts) return null;
  const words = `${parts[1] ?? ""} ${parts[6]}`.split(/[^a-z]+/);
  const isOutOfOther = key.outOf !== null && parts[5] !== undefined && Number(parts[5]) !== key.outOf;
  return isOutOfOther || words.some((word) => key.refusedWords.includes(word)) ? null : Number(parts[2]);
}

function isRightAnswer(prediction, key) {
  const hasNumber = key.takesNumber && key.number !== null && key.number === amountIn(prediction, key);
  return hasNumber || key.spellings.includes(bare(prediction));
}

// Draws the prediction into the picture, and gives the rule that it breaks.
function object(section, amount) {
  const objection = section.querySelector(`li[data-value="${amount}"]`) ?? section.querySelector("li");
  const picture = section.querySelector(".after svg");
  if (picture && objection.dataset.place) {
    const mark = document.createElementNS(picture.namespaceURI, "rect");
    const place = objection.dataset.place.split(" ");
    ["x", "y", "width", "height"].forEach((name, index) => mark.setAttribute(name, place[index]));
    mark.setAttribute("class", "guess");
    picture.append(mark);
  }
  return objection.textContent;
}

const sections = [...document.querySelectorAll("section")];
const questions = sections.filter((section) => section.querySelector("form"));

// A later picture could give an answer away.
function showUpToFirstOpenQuestion() {
  const open = questions.find((section) => !section.classList.contains("answered"));
  sections.forEach((section, index) => section.classList.toggle("waiting", !!open && index > sections.indexOf(open)));
  if (!open && questions.length > 0) {
    const right = document.querySelectorAll("section.right").length;
    document.getElementById("score").textContent = `You had ${right} of ${questions.length} predictions right.`;
  }
}

for (const section of questions) {
  const form = section.querySelector("form");
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const prediction = (form.querySelector("input") ?? event.submitter).value;
    const key = JSON.parse(section.dataset.key);
    const isRight = isRightAnswer(prediction, key);
    section.querySelector(".verdict").textContent = isRight
      ? `Right: ${section.dataset.says}.`
      : `You predicted ${prediction}, but ${section.dataset.says}. ${object(section, amountIn(prediction, key))}`;
    section.classList.add("answered");
    section.classList.toggle("right", isRight);
    for (const control of form.elements) control.disabled = true;
    showUpToFirstOpenQuestion();
  });
}
showUpToFirstOpenQuestion();
