const ENGLISH = `a about after again all also am an and any are as at be because been before being both but by can could
  did do does doing done dont each for from had has have having he hello her here hers hey hi him his how i id if ill im in
  into is it its ive just many me more most much my no nor not of off oh ok okay on once only or other our ours out over
  please she should so some such tell than thank thanks that the their them then there these they this those through to too up us
  very was we were what when where which while who whom whose why will with would yeah yes you your youre yours`;
const UKRAINIAN_AND_RUSSIAN = `а або але без би був була були було бути бы был была были было быть в вам вас ваш ваша ваше ваші
  ви від він вона вони все вы где да де для до его ее если есть є же за з зі и из или і із к как какая какие какой когда коли
  кто ли мене мені меня ми мій мне мой моя мы на нас не нет ні но о он она они от по при про с та так те ти то ты у хто це
  чи что що это я як яка яке який які якщо`;
/** Only those that are not also English words with a meaning. */
const WEST_EUROPEAN = `al aux avec che como con cual cuando dans das de del della dem der des di donde du ein eine einen el
  en es est et für ich il ist je la las le les lo los mit nicht não ou para per por pour que quel quelle qui se sie sind sur
  um uma un una und une von vous wann welche wer wie wo y zu`;

/** Words that say little about what a text is about. */
export const COMMON_WORDS: string = `${ENGLISH} ${UKRAINIAN_AND_RUSSIAN} ${WEST_EUROPEAN}`;
