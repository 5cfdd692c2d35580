// Asks an exported lesson's questions one after another. It judges answers as ui/lessons/answers.cpp does.
"use strict";

const bare = (words) => words.trim().replace(/[.!]+$/, "").trim().toLowerCase();

// "row 1", "0x20", "32 bytes"; but no second number, and no unit that would change the amount.
function numberTyped(prediction) {
  const typed = bare(prediction);
  const match = /^[a-z ]*(0x[0-9a-f]+|\d+)(\D*)$/.exec(typed);
  if (!match || typed.startsWith("not ") || /^(k|kb|kib|bits?)$/.test(match[2].trim())) return null;
  return Number(match[1]);
}

function isRightAnswer(prediction, answer) {
  const wanted = /^(\d+)( |$)/.exec(answer);
  const afterWords = /^[a-z ]* ([^a-z ].*)$/.exec(bare(answer));
  if (wanted !== null && Number(wanted[1]) === numberTyped(prediction)) return true;
  return bare(prediction) === bare(answer) || bare(prediction) === afterWords?.[1];
}

// Draws the prediction into the picture, and gives the rule that it breaks.
function object(section, prediction) {
  const objection = section.querySelector(`li[data-value="${numberTyped(prediction)}"]`) ?? section.querySelector("li");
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
    const isRight = isRightAnswer(prediction, section.dataset.answer);
    section.querySelector(".verdict").textContent = isRight
      ? `Right: ${section.dataset.says}.`
      : `You predicted ${prediction}, but ${section.dataset.says}. ${object(section, prediction)}`;
    section.classList.add("answered");
    section.classList.toggle("right", isRight);
    for (const control of form.elements) control.disabled = true;
    showUpToFirstOpenQuestion();
  });
}
showUpToFirstOpenQuestion();
